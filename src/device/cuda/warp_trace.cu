/* Tracing on a card.
 *
 * Each lane walks a ray of its own for a few steps, and then the warp tests all their lists
 * together. Lanes whose walks have ended move on once there are enough of them to be worth the
 * detour. */
#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/cuda.cuh"
#include "src/device/cuda/warp_pairs.cuh"

constexpr int TRACE_THREADS = STRIPES * LANES;
/* On a multiprocessor, which caps the registers. A few spills cost less than idle warps. */
constexpr int TRACE_BLOCKS = 8;
constexpr uint32_t IDLE_LANES_TO_REFILL = 22;

/* What a lane needs only between visits. */
struct SearchState {
    Search search;
    VisitPlace place;
    uint32_t boundaries; /* that a shadow ray has made */
};

/* Without instances a ray has one visit, and dropping the rest of its search frees registers. */
template <uint32_t features> DEVICE SearchState still_needed(SearchState state)
{
    Search over = {{}, 0.0f, state.search.hit, SEARCH_OVER};
    state.search = features & FEATURE_INSTANCES ? state.search : over;
    return state;
}

struct Lane {
    uint32_t slot; /* its ray's, in the queue; NONE if it has none */
    const Grid *grid;
    Walk walk;
    SearchState state;
};

/* One count would keep all the card's warps waiting. So each warp of a block has its own stripe of
 * the queue: every fourth run of 32 slots. */
DEVICE uint32_t slot_in_stripe(uint32_t place, uint32_t stripe)
{
    return (place / LANES * STRIPES + stripe) * LANES + place % LANES;
}

/* Gives each lane that has no ray its stripe's next slot. False if the stripe has run out. */
template <TraceJob job> DEVICE bool take_slots(const Wave *wave, Lane *lane)
{
    WaveCounts *counts = wave->counts;
    uint32_t stripe = threadIdx.x / LANES;
    uint32_t length = read_word(job == TRACE_PATHS ? &counts->paths : &counts->shadow_rays);
    Counter *taken = (job == TRACE_PATHS ? counts->paths_taken : counts->shadows_taken) + stripe;
    uint32_t takers = __ballot_sync(ALL_LANES, lane->slot == NONE);
    uint32_t first = 0;
    if (lane_id() == 0 && takers != 0) {
        first = atomicAdd(&taken->value, __popc(takers));
    }
    first = __shfl_sync(ALL_LANES, first, 0);
    uint32_t slot = slot_in_stripe(first + count_lanes_below(takers), stripe);
    if (lane->slot == NONE && slot < length) {
        lane->slot = slot;
    }
    return slot_in_stripe(first + __popc(takers), stripe) < length;
}

/* Loose primitives may have masks too. */
template <uint32_t features>
DEVICE Hit intersect_loose_parked(const SceneView *scene, Ray ray, Walk *walk)
{
    if (scene->loose_count == 0) {
        return no_hit(ray.t_max);
    }
    if (!(features & FEATURE_HIT_FILTER)) {
        return intersect_loose(scene, &ray, features);
    }
    Parked<Walk> parked;
    parked.put(*walk);
    Hit hit = intersect_loose(scene, &ray, features);
    *walk = parked.get();
    return hit;
}

/* Attenuating a shadow ray is a call. If no lane is still walking then, no walk need be saved. */
DEVICE bool waits_for_all(TraceJob job)
{
    return job == TRACE_ATTENUATED_SHADOWS;
}

/* Moves each idle lane on: to its ray's next visit, or to a new ray. */
template <TraceJob job, TraceGoal goal, uint32_t features>
DEVICE void refill(const Wave *wave, WarpTable<features> *table, Lane *lane, bool *has_more_rays)
{
    const SceneView *scene = &wave->scene;
    bool is_idle = waits_for_all(job) || !walk_goes_on(&lane->walk);
    bool needs_ray = lane->slot == NONE;
    SearchState state = {};
    if (is_idle && !needs_ray) {
        state = still_needed<features>(lane->state);
        collect_visit(table, &state.search, state.place);
        needs_ray = search_is_settled(&state.search, goal);
        if (needs_ray && !(finish_ray(wave, lane->slot, state.search.hit, job, features) &&
                           ++state.boundaries < MAX_SHADOW_BOUNDARIES)) {
            lane->slot = NONE;
            state.boundaries = 0;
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
    if (needs_ray || !(features & FEATURE_INSTANCES)) {
        Ray ray = queued_ray(wave, lane->slot, job, features);
        state.search = search_begin(
            scene, ray, intersect_loose_parked<features>(scene, ray, &lane->walk), features);
    }
    if (!search_is_settled(&state.search, goal)) {
        Visit visit = next_visit(scene, &state.search, features);
        publish_visit(table, &visit, state.search.entered);
        lane->grid = &visit.geometry->grid;
        lane->walk = visit.walk;
        state.place = visit.place;
    }
    lane->state = state;
}

template <TraceJob job, uint32_t features>
static __global__ void __launch_bounds__(TRACE_THREADS, TRACE_BLOCKS)
    trace_kernel(const __grid_constant__ Wave wave)
{
    constexpr TraceGoal goal = job == TRACE_SHADOWS ? FIND_ANY : FIND_NEAREST;
    __shared__ WarpTable<features> tables[TRACE_THREADS / LANES];
    WarpTable<features> *table = &tables[threadIdx.x / LANES];
    table->nearest[lane_id()] = NONE;
    bool has_more_rays = true;
    Lane lane = {NONE};

    for (;;) {
        if (__popc(__ballot_sync(ALL_LANES, !walk_goes_on(&lane.walk))) >=
            (waits_for_all(job) ? LANES : IDLE_LANES_TO_REFILL)) {
            refill<job, goal>(&wave, table, &lane, &has_more_rays);
            if (__all_sync(ALL_LANES, lane.slot == NONE)) {
                return;
            }
        }
        advance_walks<goal>(&wave.scene, table, lane.grid, &lane.walk);
    }
}

constexpr uint32_t FLAT_SCENE = FEATURE_CURVED | FEATURE_HIT_FILTER;
constexpr uint32_t MASKED_SCENE = FLAT_SCENE | FEATURE_INSTANCES;
constexpr uint32_t ANY_SCENE = MASKED_SCENE | FEATURE_COMPLEX_CUT_OUTS;

template <TraceJob job, uint32_t... variants> static Kernel choose_trace(uint32_t features)
{
    static const Variant table[] = {{variants, trace_kernel<job, variants>}...};
    return first_variant_with(table, features & ANY_SCENE);
}

template <TraceJob job> static Kernel choose_common_trace(uint32_t features)
{
    return choose_trace<job, 0, FEATURE_CURVED, FEATURE_HIT_FILTER, FLAT_SCENE, FEATURE_INSTANCES,
                        MASKED_SCENE, ANY_SCENE>(features);
}

void cuda_trace(Device *device, Pass pass, const Wave *wave)
{
    uint32_t features = wave->scene.features;
    Kernel kernel = choose_common_trace<TRACE_PATHS>(features);
    if (pass == PASS_SHADOW) {
        kernel = features & FEATURE_TRANSMITTANCE
                     ? choose_trace<TRACE_ATTENUATED_SHADOWS, FLAT_SCENE, MASKED_SCENE, ANY_SCENE>(
                           features)
                     : choose_common_trace<TRACE_SHADOWS>(features);
    }
    launch_resident(device, kernel, TRACE_THREADS, wave);
}

void cuda_load_tracing(Device *device)
{
    load_kernel(device, choose_common_trace<TRACE_PATHS>(0));
}
