#include "src/import/rig/keyframes.h"

#include <math.h>

/* The last key that is not after `time`, or else the first. */
static size_t find_key(const RigChannel *channel, float time)
{
    size_t low = 0;
    size_t high = channel->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (channel->times[middle] <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static const float *value_of_key(const RigChannel *channel, size_t key)
{
    size_t index = channel->interpolation == RIG_CUBIC_SPLINE ? 3 * key + 1 : key;
    return channel->values + index * channel->width;
}

static double dot4(const float *a, const float *b)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += (double)a[i] * (double)b[i];
    }
    return sum;
}

/* The weights of two quaternions in a spherical linear interpolation, the short way round. */
static void slerp_weights(const float *from, const float *to, double t, double weights[2])
{
    double lengths = sqrt(dot4(from, from) * dot4(to, to));
    double cosine = lengths > 0 ? dot4(from, to) / lengths : 1;
    double angle = acos(fmin(fabs(cosine), 1));
    if (angle > 1e-6) {
        weights[0] = sin((1 - t) * angle) / sin(angle);
        weights[1] = sin(t * angle) / sin(angle);
    }
    weights[1] = copysign(weights[1], cosine);
}

/* A cubic Hermite spline. Its tangents are per second, so they scale with the interval. */
static void interpolate_cubic(const RigChannel *channel, size_t key, double t, double interval,
                              double *value)
{
    const float *from = value_of_key(channel, key);
    const float *to = value_of_key(channel, key + 1);
    const float *out_tangent = from + channel->width;
    const float *in_tangent = to - channel->width;
    double share = t * t * (3 - 2 * t);
    for (size_t i = 0; i < channel->width; i++) {
        double bend = (1 - t) * (double)out_tangent[i] - t * (double)in_tangent[i];
        value[i] =
            (1 - share) * (double)from[i] + share * (double)to[i] + interval * t * (1 - t) * bend;
    }
}

void sample_channel(const RigChannel *channel, double time, double *value)
{
    /* Keys are floats. Rounding the time alike lets 0.1 reach a step that is keyed at 0.1. */
    size_t key = find_key(channel, narrow_to_float(time));
    bool is_held = key + 1 == channel->key_count || channel->interpolation == RIG_STEP;
    size_t next = is_held ? key : key + 1;
    double start = (double)channel->times[key];
    double interval = (double)channel->times[next] - start;
    double t = interval > 0 ? fmin(fmax((time - start) / interval, 0), 1) : 0;
    if (t > 0 && channel->interpolation == RIG_CUBIC_SPLINE) {
        interpolate_cubic(channel, key, t, interval, value);
        return;
    }
    const float *from = value_of_key(channel, key);
    const float *to = value_of_key(channel, next);
    double weights[] = {1 - t, t};
    if (channel->property == RIG_ROTATION) {
        slerp_weights(from, to, t, weights);
    }
    for (size_t i = 0; i < channel->width; i++) {
        /* What stands still must do so exactly, or its mesh would be deformed anew. */
        bool is_still = from[i] == to[i] && channel->property != RIG_ROTATION;
        value[i] =
            is_still ? (double)from[i] : weights[0] * (double)from[i] + weights[1] * (double)to[i];
    }
}
