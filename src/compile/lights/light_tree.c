/* Top down. Each node is cut where the children's intensity, size and spread of normals come to the
 * least, trying a few planes across each axis of place and of normal. */
#include "src/compile/lights/light_tree.h"

enum { AXES = 6, BINS = 12, WORTH_A_TASK = 4096 };

/* Past this depth nodes are simply halved, so that no run of lopsided cuts makes the tree deep. */
enum { MAX_CHOSEN_DEPTH = 40 };

typedef struct {
    int axis;
    int last_bin; /* of the first child */
    float low;
    float bins_per_unit;
    float cost;
} Cut;

Box all_normals(void)
{
    return box_between(broadcast(-1.0f), broadcast(1.0f));
}

void add_placed_light(Scene *scene, LightList *list, Light light, LightBounds bounds)
{
    bounds.light = (uint32_t)scene->lights.count;
    array_push(&scene->lights, light);
    if (bounds.intensity > 0.0f) {
        bounds.intensity = minf(bounds.intensity, 1e37f);
        array_push(list, bounds);
    }
}

static LightBounds no_lights(void)
{
    return (LightBounds){box_empty(), box_empty(), 0.0f, 1.0f, NONE};
}

static LightBounds join(LightBounds a, LightBounds b)
{
    return (LightBounds){box_union(a.place, b.place), box_union(a.normals, b.normals),
                         minf(a.intensity + b.intensity, 1e37f), minf(a.cos_beam, b.cos_beam),
                         NONE};
}

static float key_of(const LightBounds *light, int axis)
{
    return component(box_center(axis < 3 ? light->place : light->normals), (uint32_t)axis % 3);
}

static int bin_of(const Cut *cut, const LightBounds *light)
{
    return (int)clampf((key_of(light, cut->axis) - cut->low) * cut->bins_per_unit, 0.0f, BINS - 1);
}

/* The normals' box has a diagonal of 0 for one flat light, and of 3.5 for a sphere, whose light is
 * spread over four times the solid angle. Sizes are relative to the parent's. */
static float cost_of(const LightBounds *lights, float per_size)
{
    Vec3 size = scale(box_size(lights->place), per_size);
    return lights->intensity * (dot(size, size) + 1e-6f) *
           (1.0f + length(box_size(lights->normals)));
}

static Cut best_cut_across(const LightBounds *lights, uint32_t count, int axis, float per_size)
{
    Cut cut = {.axis = axis, .low = INFINITY, .cost = INFINITY};
    float high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        cut.low = minf(cut.low, key_of(&lights[i], axis));
        high = maxf(high, key_of(&lights[i], axis));
    }
    if (!(high - cut.low > 1e-30f)) {
        return cut;
    }
    cut.bins_per_unit = BINS / (high - cut.low);
    LightBounds bins[BINS];
    LightBounds above[BINS];
    for (int bin = 0; bin < BINS; bin++) {
        bins[bin] = no_lights();
    }
    for (uint32_t i = 0; i < count; i++) {
        int bin = bin_of(&cut, &lights[i]);
        bins[bin] = join(bins[bin], lights[i]);
    }
    above[BINS - 1] = no_lights();
    for (int bin = BINS - 1; bin > 0; bin--) {
        above[bin - 1] = join(above[bin], bins[bin]);
    }
    LightBounds below = no_lights();
    for (int bin = 0; bin < BINS - 1; bin++) {
        below = join(below, bins[bin]);
        float cost = cost_of(&below, per_size) + cost_of(&above[bin], per_size);
        if (cost < cut.cost) {
            cut.cost = cost;
            cut.last_bin = bin;
        }
    }
    return cut;
}

/* Gives the number of lights in the first child, which are moved to the front. */
static uint32_t divide(LightBounds *lights, uint32_t count, const LightBounds *all, int depth)
{
    Cut best = {.cost = INFINITY};
    float per_size = 1.0f / maxf(max_component(box_size(all->place)), 1e-30f);
    for (int axis = 0; axis < AXES && count > 2 && depth < MAX_CHOSEN_DEPTH; axis++) {
        Cut cut = best_cut_across(lights, count, axis, per_size);
        best = cut.cost < best.cost ? cut : best;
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
        .center = box_center(all->place),
        .half_size =
            scale(box_size(box_padded(all->place, 4.0f * ULP * box_reach(all->place))), 0.5f),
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

/* As if they stood in a row. The box around a few lights is mostly empty, and were a point in it
 * taken to be close to one, they would starve all the others of samples. */
static float spacing_of(uint32_t count)
{
    return clampf(1.0f / (float)count, 0.003f, 0.25f);
}

/* Two lights with the same bounds, such as the halves of a quad, need not be weighed at each point.
 */
static float fixed_chance(const LightBounds *a, const LightBounds *b)
{
    Vec3 apart =
        max3(abs3(sub(a->place.low, b->place.low)), abs3(sub(a->place.high, b->place.high)));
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
} Slot;

static void build_node(Scene *scene, LightBounds *lights, uint32_t count, Slot slot)
{
    LightBounds all = no_lights();
    for (uint32_t i = 0; i < count; i++) {
        all = join(all, lights[i]);
    }
    LightNode *node = &scene->light_tree.items[slot.node];
    *node = make_node(&all, slot.parent);
    node->spacing = spacing_of(count);
    if (count == 1) {
        node->below = LIGHT_LEAF + lights->light;
        scene->lights.items[lights->light].node = slot.node;
        return;
    }
    node->below = slot.first_free;
    uint32_t first_count = divide(lights, count, &all, slot.depth);
    Slot first = {slot.first_free, slot.node, slot.first_free + 2, slot.depth + 1};
    Slot second = {slot.first_free + 1, slot.node, slot.first_free + 2 * first_count,
                   slot.depth + 1};
#pragma omp task if (first_count > WORTH_A_TASK)
    build_node(scene, lights, first_count, first);
    build_node(scene, lights + first_count, count - first_count, second);
    if (count == 2) {
        scene->light_tree.items[first.node].fixed_chance = fixed_chance(lights, lights + 1);
    }
}

void light_tree_build(Scene *scene, LightList *list)
{
    uint32_t count = (uint32_t)list->count;
    if (count == 0) {
        return;
    }
    *array_extend(&scene->light_tree, 2 * (size_t)count) = (LightNode){0};
#pragma omp parallel if (count > WORTH_A_TASK)
#pragma omp single
    build_node(scene, list->items, count, (Slot){LIGHT_ROOT, NONE, LIGHT_ROOT + 1, 0});
}
