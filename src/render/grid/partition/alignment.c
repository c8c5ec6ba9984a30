#include "src/render/grid/partition/alignment.h"

/* A sliver is this many times as long as it is wide, and a sheet as wide as it is thick. */
#define THIN 6.0f

enum { MAX_SAMPLE = 2048, CANDIDATE_AXES = 24, MEAN_SHIFTS = 4 };

static void put_longer_first(Vec3 *one, Vec3 *other)
{
    if (length_any(*other) > length_any(*one)) {
        Vec3 longer = *other;
        *other = *one;
        *one = longer;
    }
}

ItemShape item_shape(const Items *items, uint32_t id)
{
    Hull hull = item_hull(items, id, broadcast(0.0f));
    if (hull.kind == HULL_NOTHING) {
        return (ItemShape){.id = id};
    }
    Basis edges = hull_edges(&hull);
    put_longer_first(&edges.x, &edges.y);
    put_longer_first(&edges.y, &edges.z);
    put_longer_first(&edges.x, &edges.y);
    Vec3 long_axis = normalize_any(edges.x);
    /* A thin triangle's shortest edge gives the more accurate normal. */
    Vec3 across = cross(long_axis, hull.kind == HULL_TRIANGLE ? edges.z : edges.y);
    Vec3 normal = normalize_any(across);
    return (ItemShape){.center = box_center(hull_bounds(&hull)),
                       .long_axis = long_axis,
                       .normal = normal,
                       .length = length_any(edges.x),
                       .width = length_any(across),
                       .thickness = fabsf(dot(normal, edges.z)),
                       .id = id};
}

ShapeSample sample_shapes(const Items *items, Members members)
{
    uint32_t wanted = min_word(16 + 2 * (uint32_t)sqrt(members.count), MAX_SAMPLE);
    uint32_t size = min_word(members.count, wanted);
    ShapeSample sample = {.weight = (float)members.count / (float)size};
    for (uint32_t i = 0; i < size; i++) {
        ItemShape shape = item_shape(items, sample_member(members, i, size));
        if (shape.length > 0.0f) {
            array_push(&sample.shapes, shape);
        }
    }
    return sample;
}

static bool is_of_kind(AlignmentKind kind, const ItemShape *shape)
{
    bool is_sliver = shape->length > THIN * shape->width;
    return kind == ALIGNED_SLIVERS ? is_sliver
                                   : !is_sliver && shape->width > THIN * shape->thickness;
}

static Vec3 axis_of(AlignmentKind kind, const ItemShape *shape)
{
    return kind == ALIGNED_SLIVERS ? shape->long_axis : shape->normal;
}

bool is_aligned(const Alignment *alignment, const ItemShape *shape)
{
    return fabsf(dot(axis_of(alignment->kind, shape), alignment->axis)) >= alignment->cosine &&
           is_of_kind(alignment->kind, shape) && shape->length >= alignment->min_length;
}

/* The aligned shapes' axes, each times its length. */
static Vec3 sum_axes(const ShapeSample *sample, const Alignment *alignment)
{
    Vec3 sum = broadcast(0.0f);
    for (size_t i = 0; i < sample->shapes.count; i++) {
        const ItemShape *shape = &sample->shapes.items[i];
        if (is_aligned(alignment, shape)) {
            Vec3 axis = facing(axis_of(alignment->kind, shape), alignment->axis);
            sum = add_scaled(sum, axis, shape->length);
        }
    }
    return sum;
}

uint32_t count_aligned(const ShapeSample *sample, const Alignment *alignment)
{
    uint32_t count = 0;
    for (size_t i = 0; i < sample->shapes.count; i++) {
        count += is_aligned(alignment, &sample->shapes.items[i]);
    }
    return count;
}

static Alignment best_candidate(const ShapeSample *sample, AlignmentKind kind, float cosine)
{
    Alignment best = {kind, broadcast(0.0f), cosine, 0.0f};
    float best_length = 0.0f;
    size_t stride = sample->shapes.count / CANDIDATE_AXES + 1;
    for (size_t i = 0; i < sample->shapes.count; i++) {
        const ItemShape *shape = &sample->shapes.items[i];
        if (is_of_kind(kind, shape)) {
            Alignment candidate = {kind, axis_of(kind, shape), cosine, 0.0f};
            float total_length = length_any(sum_axes(sample, &candidate));
            best = total_length > best_length ? candidate : best;
            best_length = maxf(total_length, best_length);
            i += stride - 1;
        }
    }
    return best;
}

/* Mean shift: Fukunaga and Hostetler, "The Estimation of the Gradient of a Density Function", 1975.
 */
Alignment find_alignment(const ShapeSample *sample, AlignmentKind kind, float angle)
{
    Alignment alignment = best_candidate(sample, kind, cosf(angle));
    for (int i = 0; i < MEAN_SHIFTS && count_aligned(sample, &alignment) > 0; i++) {
        Vec3 sum = sum_axes(sample, &alignment);
        float mean_length = length_any(sum) / (float)count_aligned(sample, &alignment);
        alignment.axis = normalize_any(sum);
        alignment.min_length = mean_length / 8.0f;
    }
    return alignment;
}

float aligned_share(const ShapeSample *sample, const Alignment *alignment)
{
    float total = 0.0f;
    for (size_t i = 0; i < sample->shapes.count; i++) {
        const ItemShape *shape = &sample->shapes.items[i];
        total += is_of_kind(alignment->kind, shape) ? shape->length : 0.0f;
    }
    return total > 0.0f ? length_any(sum_axes(sample, alignment)) / total : 0.0f;
}

static bool are_neighbours(const Alignment *alignment, const ItemShape *one, const ItemShape *other)
{
    float size = minf(one->length, other->length);
    Vec3 offset = scale(sub(other->center, one->center), 1.0f / size);
    float along = fabsf(dot(offset, alignment->axis));
    float across = length(cross(offset, alignment->axis));
    return alignment->kind == ALIGNED_SLIVERS ? along <= 0.5f && across <= NEIGHBOURHOOD
                                              : along <= NEIGHBOURHOOD && across <= 0.25f;
}

float count_neighbours(const ShapeSample *sample, const Alignment *alignment)
{
    ARRAY(const ItemShape *) aligned = {0};
    for (size_t i = 0; i < sample->shapes.count; i++) {
        if (is_aligned(alignment, &sample->shapes.items[i])) {
            array_push(&aligned, &sample->shapes.items[i]);
        }
    }
    size_t pairs = 0;
    for (size_t i = 0; i < aligned.count; i++) {
        for (size_t j = 0; j < i; j++) {
            pairs += are_neighbours(alignment, aligned.items[i], aligned.items[j]);
        }
    }
    float mean = pairs > 0 ? 2.0f * (float)pairs / (float)aligned.count * sample->weight : 0.0f;
    array_free(&aligned);
    return mean;
}
