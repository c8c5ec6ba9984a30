/* A top-down build with binned splits, over the three axes of position and the three of normal. The
 * cost weighs intensity, size and spread of normals, like the surface area orientation heuristic of
 * Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018.
 */
#include "src/compile/lights/light_tree.h"

enum { AXES = 6, BINS = 12, MIN_TASK_LIGHTS = 4096 };

/* Past this depth nodes are simply halved, so that no run of lopsided splits makes the tree deep.
 */
enum { MAX_SPLIT_DEPTH = 40 };

typedef struct {
    int axis;
    int last_bin; /* of the first child */
    float low;
    float bins_per_unit;
    float cost;
} Split;

Box all_normals(void)
{
    return box_between(broadcast(-1.0f), broadcast(1.0f));
}

void add_placed_light(LightTree *tree, LightList *list, Light light, LightBounds bounds)
{
    bounds.light = (uint32_t)tree->lights.count;
    array_push(&tree->lights, light);
    if (bounds.intensity > 0.0f) {
        bounds.intensity = minf(bounds.intensity, 1e37f);
        array_push(list, bounds);
    }
}

static LightBounds empty_bounds(void)
{
    return (LightBounds){box_empty(), box_empty(), 0.0f, 1.0f, NONE};
}

static LightBounds merge_bounds(LightBounds a, LightBounds b)
{
    return (LightBounds){box_union(a.box, b.box), box_union(a.normals, b.normals),
                         minf(a.intensity + b.intensity, 1e37f), minf(a.cos_beam, b.cos_beam),
                         NONE};
}

static float centroid_along(const LightBounds *light, int axis)
{
    return component(box_center(axis < 3 ? light->box : light->normals), (uint32_t)axis % 3);
}

static int bin_of(const Split *split, const LightBounds *light)
{
    return (int)clampf((centroid_along(light, split->axis) - split->low) * split->bins_per_unit,
                       0.0f, BINS - 1);
}

/* The normals' box has a diagonal of 0 for one flat light, and of 3.5 for a sphere, whose light is
 * spread over four times the solid angle. Sizes are relative to the parent's. */
static float split_cost(const LightBounds *lights, float per_size)
{
    Vec3 size = scale(box_size(lights->box), per_size);
    return lights->intensity * (dot(size, size) + 1e-6f) *
           (1.0f + length(box_size(lights->normals)));
}

static Split best_split_along(const LightBounds *lights, uint32_t count, int axis, float per_size)
{
    Split split = {.axis = axis, .low = INFINITY, .cost = INFINITY};
    float high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        split.low = minf(split.low, centroid_along(&lights[i], axis));
        high = maxf(high, centroid_along(&lights[i], axis));
    }
    if (!(high - split.low > 1e-30f)) {
        return split;
    }
    split.bins_per_unit = BINS / (high - split.low);
    LightBounds bins[BINS];
    LightBounds above[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = empty_bounds();
    }
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(&split, &lights[i]);
        bins[bin] = merge_bounds(bins[bin], lights[i]);
    }
    above[BINS - 1] = empty_bounds();
    for (int bin = BINS - 1; bin > 0; bin--) {
        above[bin - 1] = merge_bounds(above[bin], bins[bin]);
    }
    LightBounds below = empty_bounds();
    for (int bin = 0; bin < BINS - 1; bin++) {
        below = merge_bounds(below, bins[bin]);
        float cost = split_cost(&below, per_size) + split_cost(&above[bin], per_size);
        if (cost < split.cost) {
            split.cost = cost;
            split.last_bin = bin;
        }
    }
    return split;
}

/* Gives the number of lights in the first child, which are moved to the front. */
static uint32_t partition(LightBounds *lights, uint32_t count, const LightBounds *all, int depth)
{
    Split best = {.cost = INFINITY};
    float per_size = 1.0f / maxf(max_component(box_size(all->box)), 1e-30f);
    for (int axis = 0; axis < AXES && count > 2 && depth < MAX_SPLIT_DEPTH; axis++) {
        Split split = best_split_along(lights, count, axis, per_size);
        best = split.cost < best.cost ? split : best;
    }
    if (best.cost == INFINITY) {
        return count / 2;
    }
    uint32_t first_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bin_of(&best, &lights[i]) <= best.last_bin) {
            LightBounds moved = lights[i];
            lights[i] = lights[first_count];
            lights[first_count++] = moved;
        }
    }
    return first_count;
}

/* A unit vector within r of the normals' centre c makes a cosine with it of at least
 * (1 + c^2 - r^2) / 2c. Both bounds are widened a little for rounding. */
static LightNode make_node(const LightBounds *all, uint32_t parent)
{
    LightNode node = {
        .center = box_center(all->box),
        .half_size = scale(box_size(box_padded(all->box, 4.0f * ULP * box_reach(all->box))), 0.5f),
        .cos_spread = -1.0f,
        .intensity = all->intensity,
        .cos_beam = all->cos_beam,
        .parent = parent};
    Vec3 middle = box_center(all->normals);
    float c = length(middle);
    float r = 0.5f * length(box_size(all->normals));
    if (c > 1e-3f) {
        node.axis = normalize(middle);
        node.cos_spread = clampf((1.0f + c * c - r * r) / (2.0f * c) - 1e-6f, -1.0f, 1.0f);
    }
    return node;
}

/* The spacing that the lights would have in a row. It bounds the distance in a node's importance
 * from below: the box around a few lights is mostly empty, and a point inside it would otherwise
 * give that node all the samples. */
static float spacing_of(uint32_t count)
{
    return clampf(1.0f / (float)count, 0.003f, 0.25f);
}

/* Two lights with the same bounds, such as the halves of a quad, have the same ratio of importance
 * at every shading point. Returns the probability of choosing the first in that case, and else
 * 0. */
static float fixed_probability(const LightBounds *a, const LightBounds *b)
{
    Vec3 apart = max3(abs3(sub(a->box.low, b->box.low)), abs3(sub(a->box.high, b->box.high)));
    Vec3 turned = max3(abs3(sub(a->normals.low, b->normals.low)),
                       abs3(sub(a->normals.high, b->normals.high)));
    bool are_alike =
        max_component(apart) == 0.0f && max_component(turned) < 1e-4f && a->cos_beam == b->cos_beam;
    return are_alike ? clampf(a->intensity / (a->intensity + b->intensity), 0.01f, 0.99f) : 0.0f;
}

/* A node of n lights has 2n - 2 descendants, which get the slots from `first_free` on. */
typedef struct {
    uint32_t node;
    uint32_t parent;
    uint32_t first_free;
    int depth;
} NodeSlot;

static void build_node(LightTree *tree, LightBounds *lights, uint32_t count, NodeSlot slot)
{
    LightBounds all = empty_bounds();
    for (uint32_t i = 0; i < count; i++) {
        all = merge_bounds(all, lights[i]);
    }
    LightNode *node = &tree->nodes.items[slot.node];
    *node = make_node(&all, slot.parent);
    node->spacing = spacing_of(count);
    if (count == 1) {
        node->child = LIGHT_LEAF + lights->light;
        tree->lights.items[lights->light].node = slot.node;
        return;
    }
    node->child = slot.first_free;
    uint32_t first_count = partition(lights, count, &all, slot.depth);
    NodeSlot first = {slot.first_free, slot.node, slot.first_free + 2, slot.depth + 1};
    NodeSlot second = {slot.first_free + 1, slot.node, slot.first_free + 2 * first_count,
                       slot.depth + 1};
    /* Not the task's own `if`: LLVM's runtime, which is conda's libgomp, then skips the copying of
     * `first` and crashes. */
    if (first_count <= MIN_TASK_LIGHTS) {
        build_node(tree, lights, first_count, first);
    } else {
#pragma omp task
        build_node(tree, lights, first_count, first);
    }
    build_node(tree, lights + first_count, count - first_count, second);
    if (count == 2) {
        tree->nodes.items[first.node].fixed_probability = fixed_probability(lights, lights + 1);
    }
}

void light_tree_build(LightTree *tree, LightList *list)
{
    uint32_t count = (uint32_t)list->count;
    if (count == 0) {
        return;
    }
    *array_extend(&tree->nodes, 2 * (size_t)count) = (LightNode){0};
#pragma omp parallel if (count > MIN_TASK_LIGHTS)
#pragma omp single
    build_node(tree, list->items, count, (NodeSlot){LIGHT_ROOT, NONE, LIGHT_ROOT + 1, 0});
}
