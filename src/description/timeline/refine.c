#include "src/description/timeline/refine.h"

#include <math.h>

#include "src/base/compare.h"
#include "src/description/node_layout.h"
#include "src/description/timeline/movable.h"

/* How far a property may stray from the line between two keys, as a share of its whole range. */
#define TOLERANCE 0.002

/* In degrees. A turn is followed exactly up to half a revolution a segment, and this leaves room
 * for one that speeds up. */
#define MOST_TURN 45.0

/* Of a long list of vertices, only about this many numbers are looked at. */
enum { MOST_JUDGED_NUMBERS = 4096 };

/* One property, through the keys of the shutter and then the spot check. */
typedef struct {
    ARRAY(const double *) rows;
    uint32_t segments;
} Track;

static double range_of(const Track *track, size_t i)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t row = 0; row < track->rows.count; row++) {
        low = fmin(low, track->rows.items[row][i]);
        high = fmax(high, track->rows.items[row][i]);
    }
    /* The second term keeps rounding from passing for motion. */
    return high - low + 1e-6 * fabs(high);
}

/* A parabola strays from its chord by an eighth of its second difference. */
static double deviation_of(const Track *track, size_t i)
{
    const double *const *rows = track->rows.items;
    uint32_t before = (uint32_t)SPOT_CHECK_SEGMENTS;
    double expected =
        rows[before][i] + (SPOT_CHECK_SEGMENTS - before) * (rows[before + 1][i] - rows[before][i]);
    double deviation = fabs(rows[track->segments + 1][i] - expected);
    for (uint32_t key = 1; key < track->segments; key++) {
        deviation =
            fmax(deviation, fabs(rows[key - 1][i] - 2 * rows[key][i] + rows[key + 1][i]) / 8);
    }
    return deviation;
}

static double factor_for_bends(const Track *track, size_t count)
{
    double range = 0;
    double deviation = 0;
    /* The stride is no multiple of 3, so that it meets every axis. */
    for (size_t i = 0; i < count; i += count / MOST_JUDGED_NUMBERS / 3 * 3 + 1) {
        range = fmax(range, range_of(track, i));
        deviation = fmax(deviation, deviation_of(track, i));
    }
    return deviation > 0 ? sqrt(deviation / (TOLERANCE * range)) : 0;
}

/* The median turn of a segment, in degrees. A few that are larger may be an angle wrapping around.
 */
static double turn_of(const Track *track)
{
    float *turns = allocate(track->segments, sizeof *turns);
    for (uint32_t key = 0; key < track->segments; key++) {
        const double *from = track->rows.items[key];
        const double *to = track->rows.items[key + 1];
        turns[key] = (float)(fabs(to[0] - from[0]) + fabs(to[1] - from[1]) + fabs(to[2] - from[2]));
    }
    qsort(turns, track->segments, sizeof *turns, compare_floats);
    double median = (double)turns[track->segments / 2];
    release(turns);
    return median;
}

static void judge_property(const Timeline *timeline, const NodeKeys *keys, Property property,
                           Track *track, Refinement *refinement)
{
    track->rows.count = 0;
    for (uint32_t row = 0; row <= timeline->segments + 1; row++) {
        const Node *node = keys->nodes[row <= timeline->segments ? row : key_count(timeline)];
        array_push(&track->rows, movable_numbers(node, property).numbers);
    }
    double turn = property == PROP_ROTATE ? turn_of(track) : 0;
    double bends = factor_for_bends(track, movable_numbers(keys->nodes[0], property).count);
    refinement->factor = fmax(refinement->factor, fmax(bends, turn / MOST_TURN));
    if (turn >= 180 && !refinement->too_fast) {
        refinement->too_fast = keys->nodes[0];
    }
}

Refinement judge_keys(const Snapshots *snapshots)
{
    const Timeline *timeline = &snapshots->timeline;
    Track track = {.segments = timeline->segments};
    Refinement refinement = {0};
    for (size_t i = 0; i < snapshots->movers.count; i++) {
        const NodeKeys *keys = &snapshots->movers.items[i];
        const Node *last = keys->nodes[timeline->segments];
        for (size_t j = 0; j < last->setting_count; j++) {
            Property property = last->settings[j].property;
            if (is_movable(last->type, property)) {
                judge_property(timeline, keys, property, &track, &refinement);
            }
        }
    }
    array_free(&track.rows);
    return refinement;
}

double segments_for_property(const Timeline *timeline, const NodeKeys *keys, Property property)
{
    if (timeline->segments == 0 || !is_movable(node_type(keys->nodes[0]), property)) {
        return 0;
    }
    Track track = {.segments = timeline->segments};
    Refinement refinement = {0};
    judge_property(timeline, keys, property, &track, &refinement);
    array_free(&track.rows);
    return refinement.factor * timeline->segments;
}
