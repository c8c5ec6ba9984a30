/* A warp's primitive tests. Leaves have lists of very different lengths, so the warp lays all its
 * lanes' lists end to end, and deals the (ray, primitive) pairs out, 32 at a time. The rays wait in
 * shared memory, where any lane can test them. */
#pragma once

#include "kernels/grid/trace.h"
#include "kernels/wavefront/wave.h"
#include "src/device/cuda/warp.cuh"

DEVICE constexpr uint32_t steps_between_tests(uint32_t features)
{
    return features & FEATURE_INSTANCES ? 3 : 2;
}

/* A lane that has a list, and what turns the number of a pair into a place in the grid's lists. */
struct ALIGNED(8) Owner {
    uint32_t lane;
    uint32_t list_offset;
};

struct ALIGNED(16) Arrays {
    const uint32_t *lists;
    const Primitive *items;
};

/* A ShearedRay, in halves that are each read in one instruction. In a GRID_OF_OPENED the ray is not
 * sheared yet, and its direction stands in for the slope and t_per_z. */
struct ALIGNED(16) RayStart {
    Vec3 origin;
    uint32_t last_axis;
};

struct ALIGNED(16) RayCourse {
    Vec2 slope;
    float t_per_z;
    /* The visit's t_offset, or among OBBs its t_min. In a scene of one grid, its t_max for
     * FIND_ANY, and else its t_rounded. */
    float t;
};

/* One entry a lane, but for the owners, which are packed. Shared memory is taken from the L1 cache
 * in large steps, and the kernels with instances are just under one. */
template <uint32_t features> struct WarpTable {
    static constexpr uint32_t FILTER_LANES = features & FEATURE_HIT_FILTER ? LANES : 1;
    static constexpr uint32_t INSTANCE_LANES = features & FEATURE_INSTANCES ? LANES : 1;

    RayStart ray_start[LANES];
    RayCourse ray_course[LANES];
    /* The t_max above the nearest id, so that atomicMin orders them. Among OBBs, the id's place has
     * a cleared bit for each that the ray enters. */
    unsigned long long nearest[LANES];
    union {
        float2 nearest_uv[LANES];
        List latest_list[LANES]; /* among OBBs */
    };
    Owner owners[LANES];
    RankContext rank_context[INSTANCE_LANES];
    Filter filter[FILTER_LANES];
    Arrays arrays[INSTANCE_LANES];
    uint8_t content[INSTANCE_LANES];
};

DEVICE unsigned long long hit_key(float t, uint32_t id)
{
    return (unsigned long long)float_bits(t) << 32 | id;
}

DEVICE float t_of_key(unsigned long long key)
{
    return bits_float((uint32_t)(key >> 32));
}

template <uint32_t features>
DEVICE uint32_t content_of(const WarpTable<features> *table, uint32_t lane)
{
    return features & FEATURE_INSTANCES ? table->content[lane] : (uint32_t)GRID_OF_PRIMITIVES;
}

template <uint32_t features>
DEVICE void publish_visit(WarpTable<features> *table, const Visit *visit, uint32_t content,
                          TraceGoal goal)
{
    uint32_t lane = lane_id();
    Ray ray = visit->ray;
    ShearedRay sheared = shear_ray(ray.origin, ray.direction);
    if ((features & FEATURE_OPENED) && content == GRID_OF_OPENED) {
        sheared =
            ShearedRay{ray.origin, 2, vec2(ray.direction.x, ray.direction.y), ray.direction.z};
    }
    float t = goal == FIND_ANY ? ray.t_max : visit->t_rounded;
    if constexpr ((features & FEATURE_INSTANCES) != 0) {
        t = lists_obbs(content) ? visit->t_min : visit->t_offset;
        table->arrays[lane] = Arrays{visit->grid->lists, visit->grid->items};
        table->content[lane] = content;
        table->latest_list[lane] = visit->list;
        if (goal != FIND_ANY) {
            table->rank_context[lane] = RankContext{visit->filter.first_surface, visit->t_rounded};
        }
    }
    table->ray_start[lane] = RayStart{sheared.origin, sheared.last_axis};
    table->ray_course[lane] = RayCourse{sheared.slope, sheared.t_per_z, t};
    table->nearest[lane] = hit_key(ray.t_max, NONE);
    if constexpr ((features & FEATURE_HIT_FILTER) != 0) {
        table->filter[lane] = visit->filter;
    }
}

/* A lane's ray, and an entry of its list. */
struct Pair {
    uint32_t owner;
    uint32_t entry; /* its place in the grid's lists */
    uint32_t id;
    Intersection intersection;
    bool may_pass; /* the intersection is yet to be put to the ray's filter */
};

template <uint32_t features>
DEVICE Arrays arrays_of(const SceneView *scene, const WarpTable<features> *table, uint32_t lane)
{
    return features & FEATURE_INSTANCES ? table->arrays[lane]
                                        : Arrays{scene->only_grid.lists, scene->world.primitives};
}

/* Only hits need its t_rounded, so that is left in the table. */
template <uint32_t features>
DEVICE LocalRay published_ray(const SceneView *scene, const WarpTable<features> *table,
                              uint32_t lane)
{
    RayStart start = table->ray_start[lane];
    RayCourse course = table->ray_course[lane];
    return LocalRay{{start.origin, start.last_axis, course.slope, course.t_per_z},
                    features & FEATURE_HIT_FILTER ? table->filter[lane] : Filter{},
                    course.t,
                    0.0f,
                    arrays_of(scene, table, lane).items};
}

DEVICE Ray unsheared_ray(const LocalRay *published)
{
    const ShearedRay *sheared = &published->sheared;
    return Ray{sheared->origin, vec3(sheared->slope.x, sheared->slope.y, sheared->t_per_z), 0.0f,
               published->filter.ignored, published->filter.seed};
}

/* Without `filters`, every surface is taken to be solid, and those that may not be are marked. */
template <TraceGoal goal, bool filters, uint32_t features>
DEVICE void test_pair(const SceneView *scene, WarpTable<features> *table, Pair *pair)
{
    uint32_t owner = pair->owner;
    uint32_t content = content_of(table, owner);
    uint32_t id = pair->id;
    LocalRay local = published_ray(scene, table, owner);
    bool is_opened = (features & FEATURE_OPENED) && content == GRID_OF_OPENED;
    if (is_opened) {
        uint32_t bits = scene->opened_primitive_bits;
        local = ray_in_opened(scene, opened_instance(id, bits), unsheared_ray(&local), 0.0f);
        id = opened_primitive(id, bits);
        if (local.t_offset < 0.0f) {
            return;
        }
    }
    bool has_fixed_t_max = goal == FIND_ANY && !(features & FEATURE_INSTANCES);
    float t_max = has_fixed_t_max ? local.t_offset : t_of_key(table->nearest[owner]);
    Primitive rows = read_rows(local.primitives + id, local.sheared.last_axis);
    if (!filters && lists_obbs(content)) {
        if (enters_obb(&local.sheared, rows, local.t_offset, t_max)) {
            atomicAnd((uint32_t *)&table->nearest[owner], ~(1u << pair->entry % OBBS_AT_ONCE));
        }
        return;
    }
    PrimitiveVectors p = primitive_vectors(rows);
    pair->intersection = find_stopping(scene, p, id, &local.sheared, local.filter, local.t_offset,
                                       t_max, filters ? features : features & ~FEATURE_HIT_FILTER);
    if (!(pair->intersection.t > 0.0f)) {
        return;
    }
    RankContext context = features & FEATURE_INSTANCES
                              ? table->rank_context[owner]
                              : RankContext{scene->first_world_surface, local.t_offset};
    context.first_surface = is_opened ? local.filter.first_surface : context.first_surface;
    pair->intersection = rank_intersection(scene, &local.sheared, p, pair->intersection,
                                           local.t_offset, t_max, context, goal, features);
    if ((features & FEATURE_HIT_FILTER) && !filters) {
        pair->may_pass = may_pass(scene, is_opened ? local.filter : table->filter[owner], p.tag);
    }
}

/* Looking up a mask takes many registers, so the lane's own walk makes way for it. */
template <TraceGoal goal, uint32_t features>
DEVICE void filter_pairs(const SceneView *scene, WarpTable<features> *table, Pair *pair, Walk *walk)
{
    if ((features & FEATURE_HIT_FILTER) && pair->may_pass) {
        Parked<Walk> parked;
        parked.put(*walk);
        test_pair<goal, true>(scene, table, pair);
        *walk = parked.get();
    }
}

/* Whoever is nearest after all the lanes have had their say leaves its uv as well. */
template <uint32_t features>
DEVICE void commit_intersections(WarpTable<features> *table, const Pair *pair)
{
    bool is_hit = pair->intersection.t > 0.0f;
    if (!__any_sync(ALL_LANES, is_hit)) {
        return;
    }
    unsigned long long key = hit_key(pair->intersection.t, pair->id);
    __syncwarp();
    if (is_hit) {
        atomicMin(&table->nearest[pair->owner], key);
    }
    __syncwarp();
    if (is_hit && table->nearest[pair->owner] == key) {
        table->nearest_uv[pair->owner] =
            make_float2(pair->intersection.uv.x, pair->intersection.uv.y);
    }
}

/* Tests every lane's list. With FIND_ANY, gives the lanes whose rays are blocked. */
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
        Pair pair = {owner.lane, owner.list_offset + first + lane_id(), NONE, no_intersection(),
                     false};
        if (first + lane_id() < pairs) {
            pair.id = read_word(arrays_of(scene, table, owner.lane).lists + pair.entry);
            test_pair<goal, false>(scene, table, &pair);
        }
        filter_pairs<goal>(scene, table, &pair, walk);
        if (goal != FIND_ANY) {
            commit_intersections(table, &pair);
        } else {
            blocked |= warp_or(pair.intersection.t > 0.0f ? 1u << pair.owner : 0);
        }
    }
    __syncwarp();
    return blocked;
}

/* Only one block of each launch counts its work, which is sample enough and costs next to nothing.
 */
DEVICE bool counts_work()
{
    return blockIdx.x == 0;
}

/* Adds 1 for each lane that calls it. */
DEVICE void count_lanes(uint64_t *total)
{
    if (counts_work()) {
        atomicAdd((unsigned long long *)total, 1ull);
    }
}

/* Every lane must call it. */
DEVICE void count_sum(uint64_t *total, uint32_t amount)
{
    uint32_t sum = warp_running_sum(amount);
    if (lane_id() == LANES - 1) {
        atomicAdd((unsigned long long *)total, (unsigned long long)sum);
    }
}

/* Takes the lane to its next list, if that is near. Gives the number of steps. */
template <uint32_t features>
DEVICE uint32_t walk_to_list(const SceneView *scene, const Grid *own_grid, Walk *walk, List *list)
{
    uint32_t steps = 0;
    if (walk_goes_on(walk)) {
        Grid grid = features & FEATURE_INSTANCES ? *own_grid : scene->only_grid;
#pragma unroll 1
        do {
            *list = walk_step(&grid, walk);
        } while (++steps < steps_between_tests(features) && walk_goes_on(walk) && list->count == 0);
    }
    return steps;
}

/* Takes every lane to its next list, and tests them all. `list` is for a lane that has no walk. */
template <TraceGoal goal, uint32_t features>
DEVICE void advance_walks(const SceneView *scene, WarpTable<features> *table, const Grid *own_grid,
                          Walk *walk, List list, TraceCounts *counts)
{
    uint32_t lane = lane_id();
    uint32_t steps = walk_to_list<features>(scene, own_grid, walk, &list);
    bool is_among_obbs = lists_obbs(content_of(table, lane));
    if (is_among_obbs && list.count > 0) {
        table->nearest[lane] = hit_key(leaf_t_max(walk), NONE);
        table->latest_list[lane] = list;
        walk->t_end = list.count > OBBS_AT_ONCE ? -1.0f : walk->t_end;
        list.count = min_word(list.count, OBBS_AT_ONCE);
    }
    if (counts && counts_work()) {
        count_sum(&counts->steps, steps);
        count_sum(&counts->tests, list.count);
    }
    uint32_t blocked = test_lists<goal>(scene, table, list, walk);
    if (goal == FIND_ANY && (blocked >> lane & 1u)) {
        table->nearest[lane] = 0;
        walk->t_end = -1.0f;
    }
    if constexpr ((features & FEATURE_INSTANCES) != 0) {
        unsigned long long key = table->nearest[lane];
        if ((uint32_t)key != NONE) {
            float t_end = t_max_after(t_of_key(key), table->ray_course[lane].t);
            walk->t_end = is_among_obbs ? -1.0f : minf(walk->t_end, t_end);
        }
    } else if (goal != FIND_ANY) {
        walk->t_end = minf(walk->t_end, t_of_key(table->nearest[lane]));
    }
}

/* Hands the search what the lane's visit has found. */
template <uint32_t features>
DEVICE void collect_visit(const SceneView *scene, WarpTable<features> *table, Search *search,
                          const Walk *walk)
{
    uint32_t lane = lane_id();
    unsigned long long key = table->nearest[lane];
    table->nearest[lane] = NONE;
    if (lists_obbs(content_of(table, lane))) {
        List list = table->latest_list[lane];
        uint32_t entered = __funnelshift_r(~(uint32_t)key, ~(uint32_t)key, list.first);
        search_record_obbs(scene, search, walk->position, walk->t, list, entered);
        table->content[lane] = GRID_OF_PRIMITIVES;
    } else if ((uint32_t)key != NONE) {
        float2 uv = table->nearest_uv[lane];
        Intersection intersection = intersection_at(t_of_key(key), vec2(uv.x, uv.y));
        search_record_hit(scene, search, intersection, (uint32_t)key, features);
    }
    search_end_visit(scene, search, features);
}
