/* Tracing on a card: the one piece that the CPU does differently.
 *
 * Each lane walks a ray of its own, but leaves have lists of very different lengths. So after a few
 * steps the warp lays all its lanes' lists end to end, and deals the (ray, primitive) pairs out, 32
 * at a time. The rays wait in shared memory, where any lane can test them. Lanes whose walks have
 * ended take new rays once there are enough of them to be worth the detour. */
#include "kernels/passes/trace.h"
#include "src/device/cuda.cuh"

constexpr uint32_t LANES = 32;
constexpr uint32_t ALL_LANES = ~0u;
constexpr int TRACE_THREADS = 128;
constexpr int STEPS_BETWEEN_TESTS = 2;
constexpr uint32_t IDLE_LANES_TO_REFILL = 22;

/* A lane that has a list, and what turns the number of a pair into a place in the grid's lists. */
struct ALIGNED(8) Owner {
    uint32_t lane;
    uint32_t list_offset;
};

/* One entry a lane, but for the owners, which are packed. */
template <uint32_t features> struct WarpTable {
    static constexpr uint32_t PASSABLE_LANES = features & FEATURE_PASSABLE ? LANES : 1;
    static constexpr uint32_t INSTANCE_LANES = features & FEATURE_INSTANCES ? LANES : 1;

    Vec4 probe_start[LANES];           /* origin, last axis */
    Vec4 probe_course[LANES];          /* slopes, t per z, t_max */
    unsigned long long nearest[LANES]; /* t above the primitive, so that atomicMin orders them */
    float2 nearest_uv[LANES];
    Owner owners[LANES];
    Filter filter[PASSABLE_LANES];
    const uint32_t *lists[INSTANCE_LANES];
    const Primitive *primitives[INSTANCE_LANES];
};

/* What a lane keeps between steps. Without instances a ray has one visit, and of its search only
 * the hit is kept, which frees many registers. */
struct Lane {
    uint32_t slot;      /* its ray's, in the queue; NONE if it has none */
    uint32_t crossings; /* that a shadow ray has made */
    Search search;
    const Grid *grid;
    Walk walk;
    VisitPlace place;
};

DEVICE uint32_t lane_id()
{
    return threadIdx.x % LANES;
}

DEVICE uint32_t count_lanes_below(uint32_t lanes)
{
    return __popc(lanes & ((1u << lane_id()) - 1u));
}

DEVICE uint32_t warp_or(uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    for (uint32_t distance = 1; distance < LANES; distance *= 2) {
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    }
    return bits;
#endif
}

/* The sum of this lane's value and those below it. */
DEVICE uint32_t warp_running_sum(uint32_t value)
{
    for (uint32_t distance = 1; distance < LANES; distance *= 2) {
        uint32_t below = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_id() >= distance ? below : 0;
    }
    return value;
}

DEVICE unsigned long long hit_key(float t, uint32_t primitive)
{
    return (unsigned long long)float_bits(t) << 32 | primitive;
}

DEVICE float t_of_key(unsigned long long key)
{
    return bits_float((uint32_t)(key >> 32));
}

template <uint32_t features>
DEVICE void publish_visit(WarpTable<features> *table, const Visit *visit)
{
    uint32_t lane = lane_id();
    const Probe *probe = &visit->probe;
    table->probe_start[lane] = vec4(probe->origin, bits_float(probe->last_axis));
    table->probe_course[lane] = Vec4{probe->slope.x, probe->slope.y, probe->t_per_z, visit->t_max};
    table->nearest[lane] = hit_key(visit->t_max, NONE);
    if constexpr ((features & FEATURE_PASSABLE) != 0) {
        table->filter[lane] = visit->filter;
    }
    if constexpr ((features & FEATURE_INSTANCES) != 0) {
        table->lists[lane] = visit->geometry->grid.lists;
        table->primitives[lane] = visit->geometry->primitives;
    }
}

template <uint32_t features> DEVICE void collect_visit(WarpTable<features> *table, Lane *lane)
{
    unsigned long long key = table->nearest[lane_id()];
    if ((uint32_t)key != NONE) {
        float2 uv = table->nearest_uv[lane_id()];
        search_record(&lane->search, lane->place, crossing_at(t_of_key(key), vec2(uv.x, uv.y)),
                      (uint32_t)key);
        table->nearest[lane_id()] = NONE;
    }
}

/* Tests another lane's ray against one entry of its list. */
template <TraceGoal goal, uint32_t features>
DEVICE Crossing test_pair(const SceneView *scene, const WarpTable<features> *table, uint32_t owner,
                          uint32_t entry, uint32_t *primitive)
{
    bool has_instances = features & FEATURE_INSTANCES;
    const uint32_t *lists = has_instances ? table->lists[owner] : scene->world.grid.lists;
    const Primitive *primitives =
        has_instances ? table->primitives[owner] : scene->world.primitives;
    *primitive = read_word(lists + entry);
    Vec4 start = table->probe_start[owner];
    Vec4 course = table->probe_course[owner];
    Probe probe = {xyz(start), float_bits(start.w), {course.x, course.y}, course.z};
    Filter filter = features & FEATURE_PASSABLE ? table->filter[owner] : Filter{};
    float t_max = goal == FIND_ANY ? course.w : t_of_key(table->nearest[owner]);
    return test_primitive(scene, primitives, *primitive, &probe, filter, t_max, features);
}

/* Whoever is nearest after all the lanes have had their say leaves its uv as well. */
template <uint32_t features>
DEVICE void commit_crossings(WarpTable<features> *table, uint32_t owner, Crossing crossing,
                             uint32_t primitive)
{
    bool is_hit = crossing.t > 0.0f;
    if (!__any_sync(ALL_LANES, is_hit)) {
        return;
    }
    unsigned long long key = hit_key(crossing.t, primitive);
    __syncwarp();
    if (is_hit) {
        atomicMin(&table->nearest[owner], key);
    }
    __syncwarp();
    if (is_hit && table->nearest[owner] == key) {
        table->nearest_uv[owner] = make_float2(crossing.uv.x, crossing.uv.y);
    }
}

/* Tests every lane's list. For FIND_ANY, gives the lanes whose rays are blocked. */
template <TraceGoal goal, uint32_t features>
DEVICE uint32_t test_lists(const SceneView *scene, WarpTable<features> *table, List list)
{
    uint32_t owning_lanes = __ballot_sync(ALL_LANES, list.count > 0);
    if (owning_lanes == 0) {
        return 0;
    }
    uint32_t end = warp_running_sum(list.count);
    uint32_t start = end - list.count;
    uint32_t pairs = __shfl_sync(ALL_LANES, end, LANES - 1);
    if (list.count > 0) {
        table->owners[count_lanes_below(owning_lanes)] = Owner{lane_id(), list.first - start};
    }
    __syncwarp();
    uint32_t blocked = 0;
    uint32_t lists_begun = 0;
    for (uint32_t first = 0; first < pairs; first += LANES) {
        /* Bit i says that a list begins at pair first + i, so counting bits finds a pair's owner.
         */
        uint32_t begins =
            warp_or(list.count > 0 && start - first < LANES ? 1u << (start - first) : 0);
        Owner owner = table->owners[lists_begun + __popc(begins << (LANES - 1 - lane_id())) - 1];
        lists_begun += __popc(begins);
        uint32_t pair = first + lane_id();
        uint32_t primitive = NONE;
        Crossing crossing = no_crossing();
        if (pair < pairs) {
            crossing =
                test_pair<goal>(scene, table, owner.lane, owner.list_offset + pair, &primitive);
        }
        if (goal == FIND_ANY) {
            blocked |= warp_or(crossing.t > 0.0f ? 1u << owner.lane : 0);
        } else {
            commit_crossings(table, owner.lane, crossing, primitive);
        }
    }
    __syncwarp();
    return blocked;
}

template <TraceGoal goal, uint32_t features>
DEVICE void advance_walks(const SceneView *scene, WarpTable<features> *table, Lane *lane)
{
    const Grid *grid = features & FEATURE_INSTANCES ? lane->grid : &scene->world.grid;
    Walk *walk = &lane->walk;
    List list = {0, 0};
#pragma unroll 1
    for (int step = 0; step < STEPS_BETWEEN_TESTS && walk_goes_on(walk) && list.count == 0;
         step++) {
        list = walk_step(grid, walk);
    }
    uint32_t blocked = test_lists<goal>(scene, table, list);
    if (goal == FIND_ANY && (blocked >> lane_id() & 1u)) {
        lane->search.hit.primitive = 0;
        walk->t_end = -1.0f;
    }
    if (goal == FIND_NEAREST && list.count > 0) {
        walk->t_end = minf(walk->t_end, t_of_key(table->nearest[lane_id()]));
    }
}

/* Gives each lane that has no ray the queue's next slot. False if the queue has run out. */
template <TraceJob job> DEVICE bool take_slots(const Wave *wave, Lane *lane)
{
    WaveCounts *counts = wave->counts;
    uint32_t length = read_word(job == TRACE_PATHS ? &counts->paths : &counts->shadows.value);
    Counter *taken = job == TRACE_PATHS ? &counts->paths_taken : &counts->shadows_taken;
    uint32_t takers = __ballot_sync(ALL_LANES, lane->slot == NONE);
    uint32_t first = 0;
    if (lane_id() == 0 && takers != 0) {
        first = atomicAdd(&taken->value, __popc(takers));
    }
    first = __shfl_sync(ALL_LANES, first, 0);
    uint32_t slot = first + count_lanes_below(takers);
    if (lane->slot == NONE && slot < length) {
        lane->slot = slot;
        lane->crossings = 0;
    }
    return first + __popc(takers) < length;
}

template <TraceGoal goal, uint32_t features>
DEVICE void begin_visit(const SceneView *scene, WarpTable<features> *table, Search *search,
                        Lane *lane)
{
    Visit visit;
    if (!search_is_settled(search, goal) && search_next(scene, search, &visit, features)) {
        publish_visit(table, &visit);
        lane->grid = &visit.geometry->grid;
        lane->walk = visit.walk;
        lane->place = visit.place;
    }
}

/* Dimming a shadow ray is a call. If no lane is still walking then, no walk need be saved. */
DEVICE bool waits_for_all(TraceJob job)
{
    return job == TRACE_DIMMED_SHADOWS;
}

/* Moves each idle lane on: to its ray's next grid, or to a new ray. */
template <TraceJob job, TraceGoal goal, uint32_t features>
DEVICE void refill(const Wave *wave, WarpTable<features> *table, Lane *lane, bool *has_more_rays)
{
    bool is_idle = waits_for_all(job) || !walk_goes_on(&lane->walk);
    bool needs_ray = lane->slot == NONE;
    if (is_idle && !needs_ray) {
        if (goal == FIND_NEAREST) {
            collect_visit(table, lane);
        }
        needs_ray = !(features & FEATURE_INSTANCES) || search_is_settled(&lane->search, goal);
        if (needs_ray && !(finish_ray(wave, lane->slot, lane->search.hit, job, features) &&
                           ++lane->crossings < MAX_SHADOW_CROSSINGS)) {
            lane->slot = NONE;
        }
    }
    if (waits_for_all(job)) {
        lane->walk = Walk{};
    }
    if (*has_more_rays) {
        *has_more_rays = take_slots<job>(wave, lane);
    }
    if (!is_idle || lane->slot == NONE) {
        return;
    }
    Search fleeting;
    Search *search = features & FEATURE_INSTANCES ? &lane->search : &fleeting;
    if (needs_ray || !(features & FEATURE_INSTANCES)) {
        search_begin(&wave->scene, search, queued_ray(wave, lane->slot, job, features), features);
        lane->search.hit = search->hit;
    }
    begin_visit<goal>(&wave->scene, table, search, lane);
}

/* The blocks on a multiprocessor, which caps the registers. A few spills cost less than idle warps.
 */
static constexpr int blocks_for(uint32_t features)
{
    return features & FEATURE_INSTANCES ? 6 : 8;
}

template <TraceJob job, uint32_t features>
static __global__ void __launch_bounds__(TRACE_THREADS, blocks_for(features))
    trace_kernel(const __grid_constant__ Wave wave)
{
    constexpr TraceGoal goal = job == TRACE_SHADOWS ? FIND_ANY : FIND_NEAREST;
    __shared__ WarpTable<features> tables[TRACE_THREADS / LANES];
    WarpTable<features> *table = &tables[threadIdx.x / LANES];
    table->nearest[lane_id()] = NONE;
    Lane lane = {};
    lane.slot = NONE;
    bool has_more_rays = true;
    for (;;) {
        if (__popc(__ballot_sync(ALL_LANES, !walk_goes_on(&lane.walk))) >=
            (waits_for_all(job) ? LANES : IDLE_LANES_TO_REFILL)) {
            refill<job, goal>(&wave, table, &lane, &has_more_rays);
            if (__all_sync(ALL_LANES, lane.slot == NONE)) {
                return;
            }
        }
        advance_walks<goal>(&wave.scene, table, &lane);
    }
}

constexpr uint32_t FLAT_SCENE = FEATURE_CURVED | FEATURE_PASSABLE;
constexpr uint32_t MASKED_SCENE = FLAT_SCENE | FEATURE_INSTANCES;
constexpr uint32_t ANY_SCENE = MASKED_SCENE | FEATURE_ELABORATE_CUT_OUTS;

template <TraceJob job, uint32_t... variants> static Kernel choose_trace(uint32_t features)
{
    static const Variant table[] = {{variants, trace_kernel<job, variants>}...};
    return first_variant_with(table, features & ANY_SCENE);
}

template <TraceJob job> static Kernel choose_common_trace(uint32_t features)
{
    return choose_trace<job, 0, FEATURE_CURVED, FEATURE_PASSABLE, FLAT_SCENE, FEATURE_INSTANCES,
                        MASKED_SCENE, ANY_SCENE>(features);
}

void cuda_trace(Device *device, Pass pass, const Wave *wave)
{
    uint32_t features = wave->scene.features;
    Kernel kernel = choose_common_trace<TRACE_PATHS>(features);
    if (pass == PASS_SHADOW) {
        kernel =
            features & FEATURE_SEE_THROUGH
                ? choose_trace<TRACE_DIMMED_SHADOWS, FLAT_SCENE, MASKED_SCENE, ANY_SCENE>(features)
                : choose_common_trace<TRACE_SHADOWS>(features);
    }
    launch_resident(device, kernel, TRACE_THREADS, wave);
}

void cuda_load_tracing(Device *device)
{
    load_kernel(device, choose_common_trace<TRACE_PATHS>(0));
}
