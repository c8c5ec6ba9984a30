/* A nearest-neighbour search for a few sampled points, by sweeping along the cloud's longest axis.
 * Each point of the cloud is tested only against the samples within the median distance so far,
 * since a longer distance could not change the median. Rounds over ever denser subsets of the cloud
 * bring that bound down early. */
#include "src/compile/models/spacing.h"

#include <stdlib.h>

#include "kernels/math/box.h"
#include "src/base/compare.h"

enum { SAMPLES = 255, THINNING = 32 };

typedef struct {
    float key; /* along the axis */
    Vec3 position;
} Sample;

typedef struct {
    Sample samples[SAMPLES];
    float nearest[SAMPLES]; /* squared distances */
    size_t count;
    uint32_t axis;
} Samples;

static void choose_samples(Samples *set, const Vec3 *points, size_t count)
{
    Box box = box_empty();
    set->count = count < SAMPLES ? count : SAMPLES;
    for (size_t i = 0; i < set->count; i++) {
        Vec3 position = points[i * count / set->count];
        set->samples[i].position = position;
        set->nearest[i] = INFINITY;
        box = box_union(box, box_between(position, position));
    }
    Vec3 size = box_size(box);
    set->axis = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
    for (size_t i = 0; i < set->count; i++) {
        set->samples[i].key = component(set->samples[i].position, set->axis);
    }
    qsort(set->samples, set->count, sizeof(Sample), compare_floats);
}

static void measure_point(const Samples *set, Vec3 point, float reach, float *nearest)
{
    float key = component(point, set->axis);
    size_t first = 0;
    for (size_t span = set->count; span > 1; span -= span / 2) {
        first += set->samples[first + span / 2].key < key - reach ? span / 2 : 0;
    }
    for (size_t i = first; i < set->count && set->samples[i].key <= key + reach; i++) {
        Vec3 offset = sub(point, set->samples[i].position);
        float squared = dot(offset, offset);
        nearest[i] = squared > 0.0f ? minf(squared, nearest[i]) : nearest[i];
    }
}

static float median_distance(const Samples *set)
{
    float sorted[SAMPLES];
    memcpy(sorted, set->nearest, set->count * sizeof(float));
    qsort(sorted, set->count, sizeof(float), compare_floats);
    return sqrtf(sorted[set->count / 2]);
}

float median_spacing(const Vec3 *points, size_t count)
{
    Samples set = {0};
    choose_samples(&set, points, count);
    size_t stride = 1;
    while (count / stride / THINNING > SAMPLES) {
        stride *= THINNING;
    }
    float median = INFINITY;
    for (; stride > 0; stride /= THINNING) {
        float *nearest = set.nearest;
#pragma omp parallel for reduction(min : nearest[:SAMPLES]) if (count / stride > 100000)
        for (size_t i = 0; i < count; i += stride) {
            measure_point(&set, points[i], median, nearest);
        }
        median = median_distance(&set);
    }
    return median < INFINITY ? median : 0.0f;
}
