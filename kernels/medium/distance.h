/* Transmittance and distance sampling in a homogeneous medium. */
#pragma once

#include "kernels/medium/volume.h"
#include "kernels/sampling/distributions.h"

DEVICE bool is_vacuum(const Medium *medium)
{
    return max_component(add(medium->absorption, medium->scattering)) == 0.0f;
}

/* exp(-coefficient distance), even for no coefficient and an infinite distance. */
DEVICE Vec3 beer_lambert(Vec3 coefficient, float distance)
{
    Vec3 depth = scale(coefficient, -minf(distance, 1e30f));
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}

DEVICE Vec3 transmittance(const Medium *medium, float distance)
{
    return beer_lambert(add(medium->absorption, medium->scattering), distance);
}

typedef struct {
    bool scatters;  /* before t_max */
    float distance; /* to that event, or else t_max */
    Vec3 weight;
} DistanceSample;

/* The distance is drawn from the scattering alone, so a medium that only absorbs adds no noise. It
 * may be infinite. The channel is chosen in proportion to the path's throughput. */
DEVICE float sample_free_path(const Medium *medium, Vec3 throughput, Vec2 u)
{
    uint32_t channel = choose_channel(channel_probabilities(throughput), u.x);
    float distance = quick_divide(-logf(1.0f - u.y), component(medium->scattering, channel));
    return distance < INFINITY ? distance : INFINITY;
}

/* Of a free path that scatters at `distance`, or that meets a surface there first. The pdf is that
 * over all three channels (one-sample MIS), which bounds the weights. */
DEVICE Vec3 free_path_weight(const Medium *medium, Vec3 throughput, float distance, bool scatters)
{
    Vec3 density = beer_lambert(medium->scattering, distance);
    density = scatters ? mul(density, medium->scattering) : density;
    float pdf = dot(channel_probabilities(throughput), density);
    return scale(mul(density, beer_lambert(medium->absorption, distance)),
                 pdf > 1e-37f ? quick_inverse(pdf) : 0.0f);
}

DEVICE DistanceSample sample_distance(const Medium *medium, Vec3 throughput, float t_max, Vec2 u)
{
    float distance = sample_free_path(medium, throughput, u);
    DistanceSample sample;
    sample.scatters = distance < t_max;
    sample.distance = sample.scatters ? distance : t_max;
    sample.weight = free_path_weight(medium, throughput, sample.distance, sample.scatters);
    return sample;
}
