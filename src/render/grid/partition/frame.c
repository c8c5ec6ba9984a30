#include "src/render/grid/partition/frame.h"

#include "src/render/grid/partition/alignment.h"

#define NEARLY_ALL 0.85f
#define LEAST_STRETCH 2.5f
#define MOST_SLIVER_STRETCH 4096.0f
/* Cells cannot be thinner than the lattice's margin. Flatter ones would then be too wide to part
 * the sheets from their neighbours. */
#define MOST_SHEET_STRETCH 256.0f

enum { TURNS_TRIED = 16, FEWEST_TO_ALIGN = 16, FEWEST_STACKED = 32 };

static GridFrame plain_frame(Box bounds)
{
    Basis axes = {vec3(1.0f, 0.0f, 0.0f), vec3(0.0f, 1.0f, 0.0f), vec3(0.0f, 0.0f, 1.0f)};
    return (GridFrame){axes, broadcast(1.0f), broadcast(0.0f), bounds};
}

bool is_plain(const GridFrame *frame)
{
    return max_component(frame->cell_shape) == 1.0f;
}

static Box bounds_in_frame(const GridFrame *frame, const Items *items, uint32_t id)
{
    Hull hull = item_hull(items, id, frame->origin);
    Interval x = hull_extent(&hull, frame->axes.x);
    Interval y = hull_extent(&hull, frame->axes.y);
    Interval z = hull_extent(&hull, frame->axes.z);
    Box bounds = box_between(vec3(x.low, y.low, z.low), vec3(x.high, y.high, z.high));
    return hull.kind == HULL_NOTHING ? box_empty() : bounds;
}

void fit_frame(GridFrame *frame, const Items *items, Members members)
{
    if (is_plain(frame)) {
        frame->bounds = members_bounds(items, members);
        return;
    }
    frame->bounds = box_empty();
    for (uint32_t i = 0; i < members.count; i++) {
        frame->bounds = box_union(frame->bounds, bounds_in_frame(frame, items, members.ids[i]));
    }
}

/* Sizes along a frame's axes. */
typedef struct {
    Vec3 all;  /* of the whole sample */
    Vec3 each; /* of an aligned item, on average */
} Sizes;

static Sizes measure_sample(const GridFrame *frame, const Items *items, const ShapeSample *sample,
                            const Alignment *alignment)
{
    Box all = box_empty();
    Vec3 sum = broadcast(0.0f);
    for (size_t i = 0; i < sample->shapes.count; i++) {
        const ItemShape *shape = &sample->shapes.items[i];
        Box bounds = bounds_in_frame(frame, items, shape->id);
        all = box_union(all, bounds);
        sum = is_aligned(alignment, shape) ? add(sum, box_size(bounds)) : sum;
    }
    return (Sizes){box_size(all), scale(sum, 1.0f / (float)count_aligned(sample, alignment))};
}

/* Sets the frame's z to the alignment's axis, and turns it about that for the tightest bounds. */
static Sizes turn_frame(GridFrame *frame, const Items *items, const ShapeSample *sample,
                        const Alignment *alignment)
{
    Vec3 z = alignment->axis;
    Vec3 first_x = normalize(cross(fabsf(z.y) < 0.9f ? vec3(0, 1, 0) : vec3(0, 0, 1), z));
    Sizes best = {0};
    for (int turn = 0; turn < TURNS_TRIED; turn++) {
        float angle = 0.5f * PI * (float)turn / TURNS_TRIED;
        Vec3 x = add_scaled(scale(first_x, cosf(angle)), cross(z, first_x), sinf(angle));
        GridFrame turned = *frame;
        turned.axes = (Basis){x, cross(z, x), z};
        Sizes sizes = measure_sample(&turned, items, sample, alignment);
        if (turn == 0 || sizes.all.x / best.all.x * sizes.all.y < 0.9f * best.all.y) {
            *frame = turned;
            best = sizes;
        }
    }
    return best;
}

/* A cell should be about half an item long, and as thin as the items or the gaps between them. */
static Vec3 cell_for_slivers(Sizes sizes, float neighbours, uint32_t count)
{
    float reach = 2.0f * NEIGHBOURHOOD * sizes.each.z;
    float gap = sqrtf(minf(sizes.all.x, reach) / neighbours) * sqrtf(minf(sizes.all.y, reach));
    float across = maxf(sqrtf(sizes.each.x) * sqrtf(sizes.each.y), gap);
    /* The top grid must be at least two cells long. Divided cells are cut along all three axes, so
     * in a shorter one most of the children would lie past the items' ends. */
    float top_across = sqrtf(2.0f * sizes.all.x / (float)count) * sqrtf(sizes.all.y);
    float stretch = 0.5f * minf(sizes.each.z / across, sizes.all.z / top_across);
    return vec3(1.0f, 1.0f, minf(stretch, MOST_SLIVER_STRETCH));
}

static Vec3 cell_for_sheets(Sizes sizes, float neighbours)
{
    float width = maxf(sizes.each.x, sizes.each.y);
    float gap = minf(sizes.all.z, 2.0f * NEIGHBOURHOOD * width) / neighbours;
    float across = maxf(maxf(sizes.each.z, 4.0f * gap), 0.5f * width / MOST_SHEET_STRETCH);
    bool is_stack = neighbours >= FEWEST_STACKED && sizes.all.z >= 2.0f * across;
    float stretch = is_stack ? 0.5f * width / across : 1.0f;
    return vec3(stretch, stretch, 1.0f);
}

/* Leaves the frame plain if the sample is not aligned in this way. */
static void align_frame(GridFrame *frame, const Items *items, const ShapeSample *sample,
                        AlignmentKind kind, Box bounds)
{
    Alignment alignment = find_alignment(sample, kind, kind == ALIGNED_SLIVERS ? 0.5f : 0.1f);
    uint32_t aligned = count_aligned(sample, &alignment);
    if (aligned == 0 || (float)aligned < NEARLY_ALL * (float)sample->shapes.count) {
        return;
    }
    GridFrame turned = {.origin = box_center(bounds)};
    Sizes sizes = turn_frame(&turned, items, sample, &alignment);
    float neighbours = 1.0f + count_neighbours(sample, &alignment);
    uint32_t count = (uint32_t)(sample->weight * (float)sample->shapes.count);
    turned.cell_shape = kind == ALIGNED_SLIVERS ? cell_for_slivers(sizes, neighbours, count)
                                                : cell_for_sheets(sizes, neighbours);
    if (max_component(turned.cell_shape) >= LEAST_STRETCH) {
        *frame = turned;
    }
}

GridFrame choose_frame(const Items *items, Members members, Box bounds)
{
    GridFrame frame = plain_frame(bounds);
    if (members.count < FEWEST_TO_ALIGN) {
        return frame;
    }
    ShapeSample sample = sample_shapes(items, members);
    align_frame(&frame, items, &sample, ALIGNED_SLIVERS, bounds);
    if (is_plain(&frame)) {
        align_frame(&frame, items, &sample, ALIGNED_SHEETS, bounds);
    }
    array_free(&sample.shapes);
    return frame;
}
