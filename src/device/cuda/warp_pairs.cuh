/* A warp's primitive tests. Leaves have lists of very different lengths, so the warp lays all its
 * lanes' lists end to end, and deals the (ray, primitive) pairs out, 32 at a time. The rays wait in
 * shared memory, where any lane can test them. */
#pragma once

#include "kernels/grid/trace.h"
#include "src/device/cuda/warp.cuh"

constexpr int STEPS_BETWEEN_TESTS = 2;

/* A lane that has a list, and what turns the number of a pair into a place in the grid's lists. */
struct ALIGNED(8) Owner {
    uint32_t lane;
    uint32_t list_offset;
};

struct ALIGNED(16) Arrays {
    const uint32_t *lists;
    const Primitive *primitives;
};

/* A ShearedRay and its t_max, in halves that are each read in one instruction. */
struct ALIGNED(16) RayStart {
    Vec3 origin;
    uint32_t last_axis;
};

struct ALIGNED(16) RayCourse {
    Vec2 slope;
    float t_per_z;
    float t_max;
};

/* One entry a lane, but for the owners, which are packed. */
template <uint32_t features> struct WarpTable {
    static constexpr uint32_t FILTER_LANES = features & FEATURE_HIT_FILTER ? LANES : 1;
    static constexpr uint32_t INSTANCE_LANES = features & FEATURE_INSTANCES ? LANES : 1;

    RayStart ray_start[LANES];
    RayCourse ray_course[LANES];
    unsigned long long nearest[LANES]; /* t above the primitive, so that atomicMin orders them */
    float2 nearest_uv[LANES];
    Owner owners[LANES];
    Filter filter[FILTER_LANES];
    Arrays arrays[INSTANCE_LANES];
    Entry entered[INSTANCE_LANES]; /* its instance is NONE unless the lane is among the OBBs */
};

DEVICE unsigned long long hit_key(float t, uint32_t primitive)
{
    return (unsigned long long)float_bits(t) << 32 | primitive;
}

DEVICE float t_of_key(unsigned long long key)
{
    return bits_float((uint32_t)(key >> 32));
}

/* A shadow ray takes any primitive, but it too must enter OBBs in order. */
DEVICE constexpr bool keeps_nearest(TraceGoal goal, uint32_t features)
{
    return goal == FIND_NEAREST || (features & FEATURE_INSTANCES);
}

template <uint32_t features> DEVICE bool tests_obbs(const WarpTable<features> *table, uint32_t lane)
{
    return (features & FEATURE_INSTANCES) && table->entered[lane].instance != NONE;
}

template <uint32_t features>
DEVICE void publish_visit(WarpTable<features> *table, const Visit *visit, Entry entered)
{
    uint32_t lane = lane_id();
    const ShearedRay *sheared = &visit->sheared;
    table->ray_start[lane] = RayStart{sheared->origin, sheared->last_axis};
    table->ray_course[lane] = RayCourse{sheared->slope, sheared->t_per_z, visit->t_max};
    table->nearest[lane] = hit_key(visit->t_max, NONE);
    if constexpr ((features & FEATURE_HIT_FILTER) != 0) {
        table->filter[lane] = visit->filter;
    }
    if constexpr ((features & FEATURE_INSTANCES) != 0) {
        table->arrays[lane] = Arrays{visit->geometry->grid.lists, visit->geometry->primitives};
        table->entered[lane] = is_among_obbs(visit->place, features) ? entered : Entry{NONE};
    }
}

/* A lane's ray, and an entry of its list. */
struct Pair {
    uint32_t owner;
    uint32_t primitive;
    Intersection intersection;
    bool may_pass; /* the intersection is yet to be put to the ray's filter */
};

template <uint32_t features>
DEVICE Arrays arrays_of(const SceneView *scene, const WarpTable<features> *table, uint32_t lane)
{
    return features & FEATURE_INSTANCES ? table->arrays[lane]
                                        : Arrays{scene->world.grid.lists, scene->world.primitives};
}

/* Without `filters`, every surface is taken to be solid, and those that may not be are marked. */
template <TraceGoal goal, bool filters, uint32_t features>
DEVICE void test_pair(const SceneView *scene, const WarpTable<features> *table, Pair *pair)
{
    uint32_t owner = pair->owner;
    RayStart start = table->ray_start[owner];
    RayCourse course = table->ray_course[owner];
    ShearedRay sheared = {start.origin, start.last_axis, course.slope, course.t_per_z};
    float t_max = keeps_nearest(goal, features) ? t_of_key(table->nearest[owner]) : course.t_max;
    Primitive rows =
        read_rows(arrays_of(scene, table, owner).primitives + pair->primitive, sheared.last_axis);
    if (!filters && tests_obbs(table, owner)) {
        pair->intersection =
            test_obb(rows, pair->primitive, &sheared, table->entered[owner], t_max);
        return;
    }
    PrimitiveVectors p = primitive_vectors(rows);
    pair->intersection = test_primitive(scene, p, pair->primitive, &sheared,
                                        filters ? table->filter[owner] : Filter{}, t_max,
                                        filters ? features : features & ~FEATURE_HIT_FILTER);
    if ((features & FEATURE_HIT_FILTER) && !filters && pair->intersection.t > 0.0f) {
        pair->may_pass = may_pass(scene, table->filter[owner], p.tag);
    }
}

/* Looking up a mask takes many registers, so the lane's own walk makes way for it. */
template <TraceGoal goal, uint32_t features>
DEVICE void filter_pairs(const SceneView *scene, const WarpTable<features> *table, Pair *pair,
                         Walk *walk)
{
    if ((features & FEATURE_HIT_FILTER) && pair->may_pass) {
        Parked<Walk> parked;
        parked.put(*walk);
        test_pair<goal, true>(scene, table, pair);
        *walk = parked.get();
    }
}

/* Whoever is nearest after all the lanes have had their say leaves its uv as well. */
template <TraceGoal goal, uint32_t features>
DEVICE void commit_intersections(WarpTable<features> *table, const Pair *pair)
{
    bool is_hit = pair->intersection.t > 0.0f;
    if (!__any_sync(ALL_LANES, is_hit)) {
        return;
    }
    unsigned long long key = hit_key(pair->intersection.t, pair->primitive);
    __syncwarp();
    if (is_hit) {
        atomicMin(&table->nearest[pair->owner], key);
    }
    __syncwarp();
    if (goal == FIND_NEAREST && is_hit && table->nearest[pair->owner] == key) {
        table->nearest_uv[pair->owner] =
            make_float2(pair->intersection.uv.x, pair->intersection.uv.y);
    }
}

/* Tests every lane's list. Unless it keeps the nearest, gives the lanes whose rays are blocked. */
template <TraceGoal goal, uint32_t features>
DEVICE uint32_t test_lists(const SceneView *scene, WarpTable<features> *table, List list,
                           Walk *walk)
{
    uint32_t owning_lanes = __ballot_sync(ALL_LANES, list.count > 0);
    if (owning_lanes == 0) {
        return 0;
    }
    uint32_t end = warp_running_sum(list.count);
    uint32_t start = list.count > 0 ? end - list.count : NONE / 2;
    uint32_t pairs = __shfl_sync(ALL_LANES, end, LANES - 1);
    if (list.count > 0) {
        table->owners[count_lanes_below(owning_lanes)] = Owner{lane_id(), list.first - start};
    }
    __syncwarp();
    uint32_t blocked = 0;
    uint32_t lists_begun = 0;
    for (uint32_t first = 0; first < pairs; first += LANES) {
        /* Bit i says that a list begins at pair first + i, so counting bits finds an owner. */
        uint32_t begins = warp_or(start - first < LANES ? 1u << (start - first) : 0);
        Owner owner = table->owners[lists_begun + __popc(begins << (LANES - 1 - lane_id())) - 1];
        lists_begun += __popc(begins);
        Pair pair = {owner.lane, NONE, no_intersection(), false};
        if (first + lane_id() < pairs) {
            uint32_t entry = owner.list_offset + first + lane_id();
            pair.primitive = read_word(arrays_of(scene, table, owner.lane).lists + entry);
            test_pair<goal, false>(scene, table, &pair);
        }
        filter_pairs<goal>(scene, table, &pair, walk);
        if (keeps_nearest(goal, features)) {
            commit_intersections<goal>(table, &pair);
        } else {
            blocked |= warp_or(pair.intersection.t > 0.0f ? 1u << pair.owner : 0);
        }
    }
    __syncwarp();
    return blocked;
}

/* Takes every lane to its next list, if that is near, and tests them all. */
template <TraceGoal goal, uint32_t features>
DEVICE void advance_walks(const SceneView *scene, WarpTable<features> *table, const Grid *own_grid,
                          Walk *walk)
{
    List list = {0, 0};
    if (walk_goes_on(walk)) {
        Grid grid = features & FEATURE_INSTANCES ? *own_grid : scene->world.grid;
        int steps = 0;
#pragma unroll 1
        do {
            list = walk_step(&grid, walk);
        } while (++steps < STEPS_BETWEEN_TESTS && walk_goes_on(walk) && list.count == 0);
    }
    uint32_t blocked = test_lists<goal>(scene, table, list, walk);
    if (keeps_nearest(goal, features)) {
        unsigned long long key = table->nearest[lane_id()];
        bool is_done = goal == FIND_ANY && (uint32_t)key != NONE && !tests_obbs(table, lane_id());
        walk->t_end = is_done ? -1.0f : minf(walk->t_end, t_of_key(key));
    } else if (blocked >> lane_id() & 1u) {
        table->nearest[lane_id()] = 0;
        walk->t_end = -1.0f;
    }
}

/* Hands the search what the lane's visit has found. */
template <uint32_t features>
DEVICE void collect_visit(WarpTable<features> *table, Search *search, VisitPlace place)
{
    unsigned long long key = table->nearest[lane_id()];
    if ((uint32_t)key != NONE) {
        float2 uv = table->nearest_uv[lane_id()];
        Intersection intersection = intersection_at(t_of_key(key), vec2(uv.x, uv.y));
        search_record(search, place, intersection, (uint32_t)key, features);
        table->nearest[lane_id()] = NONE;
    }
}
