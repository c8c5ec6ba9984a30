/* A vast floor or a distant lamp would stretch the grid, and leave too little of its lattice for
 * the rest. A few such primitives are better tested by every ray. */
#include "src/compile/geometry/outliers.h"

/* The most that are kept out; and a scene with no more than the second number needs no grid. */
enum { MAX_OUTLIERS = 32, TOO_FEW_FOR_A_GRID = 4 };

/* Each outlier must pay for its test by shrinking the grid this much. */
#define SHRINK_PER_OUTLIER 1.2f

typedef struct {
    uint32_t id;
    float reach; /* of its farthest corner, from the mean of all the centres */
} Candidate;

static Box bounds_of(const BakedGeometry *geometry, uint32_t id)
{
    return primitive_bounds(primitive_read(&geometry->primitives.items[id]));
}

/* Lists the bounded primitives as gridded and the planes as loose. Gives the former's mean centre.
 */
static Vec3 list_bounded(BakedGeometry *geometry)
{
    double sum[3] = {0};
    geometry->bounds = box_empty();
    array_reserve(&geometry->gridded, geometry->primitives.count);
    for (uint32_t id = 0; id < geometry->primitives.count; id++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[id]);
        Box bounds = primitive_bounds(p);
        geometry->has_curved |= tag_kind(p.tag) != PRIMITIVE_TRIANGLE;
        if (tag_kind(p.tag) == PRIMITIVE_PLANE) {
            array_push(&geometry->loose, id);
        } else if (!box_is_empty(bounds)) {
            array_push(&geometry->gridded, id);
            geometry->bounds = box_union(geometry->bounds, bounds);
            for (uint32_t axis = 0; axis < 3; axis++) {
                sum[axis] += (double)component(box_center(bounds), axis);
            }
        }
    }
    double count = (double)geometry->gridded.count;
    return vec3((float)(sum[0] / count), (float)(sum[1] / count), (float)(sum[2] / count));
}

/* Puts those that reach farthest in `farthest`, the worst first, and gives the others' bounds. */
static Box find_farthest(const BakedGeometry *geometry, Vec3 center, Candidate *farthest,
                         int *count)
{
    Box rest = box_empty();
    for (size_t i = 0; i < geometry->gridded.count; i++) {
        uint32_t id = geometry->gridded.items[i];
        Box box = bounds_of(geometry, id);
        Candidate candidate = {id,
                               max_component(max3(sub(box.high, center), sub(center, box.low)))};
        int place = *count;
        for (; place > 0 && farthest[place - 1].reach < candidate.reach; place--) {
            farthest[place] = farthest[place - 1];
        }
        farthest[place] = candidate;
        if (*count < MAX_OUTLIERS) {
            ++*count;
        } else {
            uint32_t dropped = farthest[MAX_OUTLIERS].id;
            rest = box_union(rest, dropped == id ? box : bounds_of(geometry, dropped));
        }
    }
    return rest;
}

static void exclude_from_grid(BakedGeometry *geometry, uint32_t id)
{
    uint32_t *ids = geometry->gridded.items;
    size_t place = 0;
    while (ids[place] != id) {
        place++;
    }
    geometry->gridded.count--;
    memmove(ids + place, ids + place + 1, (geometry->gridded.count - place) * sizeof *ids);
    array_push(&geometry->loose, id);
}

static void exclude_outliers(BakedGeometry *geometry, Vec3 center)
{
    Candidate farthest[MAX_OUTLIERS + 1];
    int count = 0;
    Box bounds = find_farthest(geometry, center, farthest, &count);
    int best_count = count;
    float best_cost = INFINITY;
    for (int outliers = count; outliers >= 0; outliers--) {
        if (outliers < count) {
            bounds = box_union(bounds, bounds_of(geometry, farthest[outliers].id));
        }
        float cost = max_component(box_size(bounds)) * powf(SHRINK_PER_OUTLIER, (float)outliers);
        if (!box_is_empty(bounds) && count > TOO_FEW_FOR_A_GRID && cost <= best_cost) {
            best_cost = cost;
            best_count = outliers;
            geometry->grid_bounds = bounds;
        }
    }
    for (int i = 0; i < best_count; i++) {
        exclude_from_grid(geometry, farthest[i].id);
    }
}

void choose_gridded(BakedGeometry *geometry, bool may_have_outliers)
{
    Vec3 center = list_bounded(geometry);
    geometry->grid_bounds = geometry->bounds;
    if (may_have_outliers) {
        exclude_outliers(geometry, center);
    }
}
