/* Tracing on a card.
 *
 * Each lane walks a ray of its own for a few steps, and then the warp tests all their lists
 * together. Lanes whose walks have ended move on once there are enough of them to be worth the
 * detour. */
#include "src/device/cuda/warp_pairs.cuh"
#include "src/device/cuda/warp_queue.cuh"
#include "src/device/cuda/warp_trace.cuh"

/* A feature of these kernels alone: a search begins with the loose primitives. */
constexpr uint32_t LOOSE = 1u << 31;

/* Walks among instances are short, so their lanes fall idle sooner. */
DEVICE constexpr uint32_t idle_lanes_to_refill(uint32_t features)
{
    return features & FEATURE_INSTANCES ? 19 : 22;
}

/* On a multiprocessor, which caps the registers. A few spills cost less than idle warps. */
static constexpr int trace_blocks(uint32_t features)
{
    return features & FEATURE_INSTANCES ? 7 : 8;
}

/* Only data-centre cards have the shared memory to hold every lane's search. */
#if __CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1200
constexpr bool HAS_ROOM_FOR_SEARCHES = true;
#else
constexpr bool HAS_ROOM_FOR_SEARCHES = false;
#endif

/* What a lane needs only between visits. */
struct SearchState {
    Search search;
    uint32_t boundaries; /* that a shadow ray has crossed */
    uint32_t padding;
};

static_assert(sizeof(SearchState) % 8 == 4, "an odd number of words avoids bank conflicts");

struct Lane {
    uint32_t slot; /* its ray's, in the queue; NONE if it has none */
    const Grid *grid;
    Walk walk;
};

/* Loose primitives may have masks too. */
template <TraceJob job, uint32_t features>
DEVICE Hit intersect_loose_parked(const SceneView *scene, Ray ray, Walk *walk)
{
    if (!(features & LOOSE) || scene->loose_count == 0) {
        return no_hit(ray.t_max);
    }
    if (!(features & FEATURE_HIT_FILTER)) {
        return intersect_loose(scene, &ray, goal_of(job), features);
    }
    Parked<Walk> parked;
    parked.put(*walk);
    Hit hit = intersect_loose(scene, &ray, goal_of(job), features);
    *walk = parked.get();
    return hit;
}

/* Of equally near hits an instance's wins, and then that of the world's grid, whichever stage came
 * first. */
DEVICE bool precedes_stored_hit(const HitQueue *hits, uint32_t slot, Hit hit)
{
    float t = hits->hit[slot].t;
    if (hit.t != t) {
        return hit.t < t;
    }
    return hit.instance != WORLD_INSTANCE || hits->instance[slot] == WORLD_INSTANCE;
}

DEVICE void hand_in_path_hit(const Wave *wave, uint32_t slot, Hit hit)
{
    if (!(wave->trace_stage & STAGE_HAS_HITS) ||
        (hit.primitive != NONE && precedes_stored_hit(&wave->hits, slot, hit))) {
        store_hit(&wave->hits, slot, hit, wave->scene.features);
    }
}

/* Attenuating a shadow ray is a long call. With one visit a ray, it is best made by all the lanes
 * at once, when no walk need be saved. With several, the walk makes way for it. */
DEVICE constexpr bool waits_for_all(TraceJob job, uint32_t features)
{
    return job == TRACE_ATTENUATED_SHADOWS && !(features & FEATURE_INSTANCES);
}

/* True if the ray goes on. */
template <TraceJob job, uint32_t features>
DEVICE bool hand_in_hit(const Wave *wave, Lane *lane, SearchState *state)
{
    Hit hit = state->search.hit;
    if (job == TRACE_ATTENUATED_SHADOWS) {
        Parked<Walk> parked;
        if (!waits_for_all(job, features)) {
            parked.put(lane->walk);
        }
        bool goes_on = finish_ray(wave, lane->slot, hit, job, features);
        if (!waits_for_all(job, features)) {
            lane->walk = parked.get();
        }
        return goes_on && ++state->boundaries < MAX_SHADOW_BOUNDARIES;
    }
    if (job == TRACE_PATHS) {
        hand_in_path_hit(wave, lane->slot, hit);
    } else if (!(wave->trace_stage & STAGE_ONLY_BLOCKS)) {
        finish_ray(wave, lane->slot, hit, job, features);
    } else if (hit.primitive != NONE) {
        block_shadow(wave, lane->slot);
    }
    return false;
}

template <TraceJob job, uint32_t features>
DEVICE void begin_search(const Wave *wave, Lane *lane, Search *search)
{
    const SceneView *scene = &wave->scene;
    Ray ray = queued_ray(wave, lane->slot, job, features);
    if (job == TRACE_PATHS && (wave->trace_stage & STAGE_HAS_HITS)) {
        /* Rounding must not lose a hit that ties with the stored one. */
        ray.t_max = wave->hits.hit[lane->slot].t * (1.0f + 4.0f * ULP);
    }
    search_begin(scene, search, ray,
                 intersect_loose_parked<job, features>(scene, ray, &lane->walk));
    if (!(wave->trace_stage & STAGE_FOLLOWS_WALK)) {
        count_lanes(&wave->counts->traced.rays);
    }
}

/* Gives the visit's list. */
template <TraceJob job, uint32_t features>
DEVICE List begin_visit(const Wave *wave, WarpTable<features> *table, Lane *lane, Search *search)
{
    Visit visit = next_visit(&wave->scene, search, features);
    publish_visit(table, &visit, search->content, goal_of(job));
    lane->grid = visit.grid;
    lane->walk = visit.walk;
    count_lanes(&wave->counts->traced.visits);
    return visit.list;
}

/* Hands in the settled lanes' hits, and gives new slots to those that are then free. An attenuated
 * ray may go on, so only for the others can the claim be made first. */
template <TraceJob job, uint32_t features>
DEVICE void exchange_rays(const Wave *wave, WarpTable<features> *table, Lane *lane,
                          SearchState *state, bool is_settled, bool *has_more_rays)
{
    constexpr bool may_go_on = job == TRACE_ATTENUATED_SHADOWS;
    Claim claim = {};
    if (!may_go_on && *has_more_rays) {
        claim = claim_rays<job>(wave, is_settled || lane->slot == NONE);
    }
    if (is_settled) {
        if (!(features & FEATURE_INSTANCES)) {
            collect_visit(&wave->scene, table, &state->search, &lane->walk);
        }
        if (!hand_in_hit<job, features>(wave, lane, state)) {
            lane->slot = NONE;
            state->boundaries = 0;
        }
    }
    if (*has_more_rays) {
        *has_more_rays =
            may_go_on ? take_unblocked(wave, &lane->slot) : take_claimed(claim, &lane->slot);
    }
}

/* Moves each idle lane on: to its ray's next visit, or to a new ray. Gives the visit's list. */
template <TraceJob job, uint32_t features>
DEVICE List refill(const Wave *wave, WarpTable<features> *table, Lane *lane, SearchState *state,
                   bool *has_more_rays)
{
    constexpr bool has_one_visit = !(features & FEATURE_INSTANCES);
    Search *search = &state->search;
    bool is_idle = waits_for_all(job, features) || !walk_goes_on(&lane->walk);
    bool has_ended = is_idle && lane->slot != NONE;
    bool needs_visit = false;
    if (!has_one_visit && has_ended) {
        collect_visit(&wave->scene, table, search, &lane->walk);
        needs_visit = !search_is_settled(search, goal_of(job), features);
    }
    bool is_settled = has_ended && !needs_visit;
    bool needs_ray = is_settled || lane->slot == NONE;
    exchange_rays<job>(wave, table, lane, state, is_settled, has_more_rays);
    if (waits_for_all(job, features)) {
        lane->walk = Walk{};
    }
    if (needs_ray && lane->slot != NONE) {
        begin_search<job, features>(wave, lane, search);
        needs_visit = !search_is_settled(search, goal_of(job), features);
        if (has_one_visit && needs_visit) {
            begin_visit<job>(wave, table, lane, search);
        }
    }
    if (has_one_visit) {
        return List{0, 0};
    }
    /* Without this, nvcc runs begin_visit twice: for the lanes with new rays, and for the rest. */
    __syncwarp();
    return needs_visit ? begin_visit<job>(wave, table, lane, search) : List{0, 0};
}

template <TraceJob job, uint32_t features>
static __global__ void __launch_bounds__(TRACE_THREADS, trace_blocks(features))
    trace_kernel(const __grid_constant__ Wave wave)
{
    constexpr TraceGoal goal = job == TRACE_SHADOWS ? FIND_ANY : FIND_NEAREST;
    __shared__ WarpTable<features> tables[TRACE_THREADS / LANES];
    WarpTable<features> *table = &tables[threadIdx.x / LANES];
    table->nearest[lane_id()] = NONE;
    if (features & FEATURE_INSTANCES) {
        table->content[lane_id()] = GRID_OF_PRIMITIVES;
    }
    /* A search of several visits would be spilled, and thrash the cache. Of a single visit's, only
     * the hit outlives a refill. */
    constexpr bool is_shared = (features & FEATURE_INSTANCES) && HAS_ROOM_FOR_SEARCHES;
    __shared__ SearchState shared_states[is_shared ? TRACE_THREADS : 1];
    SearchState own_state;
    SearchState *state = is_shared ? &shared_states[threadIdx.x] : &own_state;
    state->boundaries = 0;
    constexpr uint32_t idle_to_refill =
        waits_for_all(job, features) ? LANES : idle_lanes_to_refill(features);
    bool has_more_rays = true;
    Lane lane = {NONE};

    for (;;) {
        List list = {0, 0};
        if (__popc(__ballot_sync(ALL_LANES, !walk_goes_on(&lane.walk))) >= idle_to_refill) {
            list = refill<job>(&wave, table, &lane, state, &has_more_rays);
            if (__all_sync(ALL_LANES, lane.slot == NONE)) {
                return;
            }
        }
        advance_walks<goal>(&wave.scene, table, lane.grid, &lane.walk, list, &wave.counts->traced);
    }
}

constexpr uint32_t FLAT_SCENE = FEATURE_CURVED | FEATURE_HIT_FILTER;
constexpr uint32_t SOLID_SCENE = FEATURE_CURVED | FEATURE_INSTANCES;
constexpr uint32_t MASKED_SCENE = FLAT_SCENE | FEATURE_INSTANCES;
constexpr uint32_t ANY_SCENE =
    MASKED_SCENE | FEATURE_COMPLEX_CUT_OUTS | FEATURE_OPENED | FEATURE_PLANE_TREE;

template <TraceJob job, uint32_t... variants> static Kernel choose_variant(uint32_t features)
{
    static const Variant table[] = {{variants, trace_kernel<job, variants>}...};
    return first_variant_with(table, features);
}

static Kernel choose_for_paths(uint32_t features)
{
    return choose_variant<TRACE_PATHS, 0, LOOSE, FEATURE_CURVED | LOOSE, FEATURE_HIT_FILTER,
                          FEATURE_HIT_FILTER | LOOSE, FLAT_SCENE | LOOSE, FEATURE_INSTANCES,
                          SOLID_SCENE, MASKED_SCENE, SOLID_SCENE | FEATURE_OPENED,
                          MASKED_SCENE | FEATURE_OPENED, ANY_SCENE>(features);
}

template <TraceJob job, uint32_t... variants> static Kernel choose_for_shadows(uint32_t features)
{
    return choose_variant<job, (variants | LOOSE)...>(features);
}

bool walk_tests_loose(const SceneView *scene)
{
    return (scene->trace_features & ANY_SCENE & ~FLAT_SCENE) == 0;
}

Kernel cuda_trace_kernel(TraceJob job, const SceneView *scene)
{
    uint32_t features = (scene->trace_features & ANY_SCENE) | (scene->loose_count > 0 ? LOOSE : 0);
    switch (job) {
    case TRACE_PATHS:
        return choose_for_paths(features);
    case TRACE_SHADOWS:
        return choose_for_shadows<TRACE_SHADOWS, 0, FEATURE_CURVED, FEATURE_HIT_FILTER, FLAT_SCENE,
                                  FEATURE_CURVED | FEATURE_PLANE_TREE, FEATURE_INSTANCES,
                                  SOLID_SCENE, MASKED_SCENE, SOLID_SCENE | FEATURE_OPENED,
                                  MASKED_SCENE | FEATURE_OPENED, ANY_SCENE>(features);
    default:
        return choose_for_shadows<TRACE_ATTENUATED_SHADOWS, FEATURE_CURVED, FLAT_SCENE,
                                  MASKED_SCENE, ANY_SCENE>(features);
    }
}
