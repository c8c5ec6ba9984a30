/* Each thread keeps its path in registers from the camera to its end, and then takes another. The
 * tracing and shading are the passes' own, and so are the random numbers. */
#include "kernels/integrators/path_tracer.h"
#include "kernels/wavefront/generate.h"
#include "src/device/cuda/cuda.cuh"
#include "src/device/cuda/warp_pairs.cuh"

extern "C" {
#include "tests/bench/fused.h"
}

constexpr int FUSED_THREADS = 128;
constexpr int FUSED_BLOCKS = 8; /* on a multiprocessor: quicker than fewer, though it spills */

/* Every lane of the warp must call it. */
template <FusedTracing tracing, TraceGoal goal, uint32_t features>
DEVICE Hit trace(const SceneView *scene, WarpTable<features> *table, Ray ray, bool has_ray)
{
    if (tracing == LANES_TEST_ALONE) {
        return has_ray ? trace_ray(scene, ray, goal, features) : no_hit(0.0f);
    }
    Search search = {};
    Visit visit = {};
    if (has_ray) {
        search_begin(scene, &search, ray, intersect_loose(scene, &ray, goal, features));
    }
    if (has_ray && !search_is_settled(&search, goal, features)) {
        visit = next_visit(scene, &search, features);
        publish_visit(table, &visit, search.content);
    }
    while (__any_sync(ALL_LANES, walk_goes_on(&visit.walk))) {
        advance_walks<goal>(scene, table, nullptr, &visit.walk, List{0, 0}, nullptr);
    }
    collect_visit(scene, table, &search, &visit.walk);
    return search.hit;
}

/* As shade_surface, but it queues nothing. False if the path ends. */
DEVICE bool bounce(const Wave *wave, uint32_t slot, Path *path, Hit hit, ShadowRay *shadow,
                   uint32_t features)
{
    if (hit.primitive == NONE) {
        add_distant_light(wave, slot, path, features);
        return false;
    }
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, path, hit, features);
    add_emission(wave, slot, path, &interaction, features);
    if (path->bounces == wave->settings.max_bounces) {
        return false;
    }
    interaction_set_bsdf(&interaction, &wave->scene, negate(path->direction), SHADE_DIFFUSE,
                         features);
    smooth_terminator(&interaction, &wave->scene, negate(path->direction), features);
    BounceDraw draw = draw_bounce(wave, path);
    *shadow = sample_direct_light(wave, path, &interaction, &draw, features);
    wave->paths.light_context[slot] = pack_light_context(light_context_at(&interaction).normal);
    BsdfSample scatter = interaction_sample(&interaction, draw.lobe, draw.direction);
    *path = spawn_ray(path, &interaction, scatter.wi, false);
    apply_bounce(wave, path, scatter);
    bool survives = russian_roulette(&wave->scene, path, draw.roulette);
    path->steps++;
    return survives;
}

DEVICE bool take_path(const Wave *wave, Path *path)
{
    uint32_t number = claim_slot(&wave->counts->started);
    if (number >= wave->batch.pixel_count * wave->batch.sample_count) {
        return false;
    }
    Ray ray = generate_camera_ray(wave, number);
    *path = fresh_path(number, ray.origin, ray.direction);
    wave->accumulators[number] = Accumulator{};
    return true;
}

template <FusedTracing tracing, uint32_t features>
static __global__ void __launch_bounds__(FUSED_THREADS, FUSED_BLOCKS)
    fused_kernel(const __grid_constant__ Wave wave)
{
    __shared__ WarpTable<features> tables[FUSED_THREADS / LANES];
    WarpTable<features> *table = &tables[threadIdx.x / LANES];
    table->nearest[lane_id()] = NONE;
    const SceneView *scene = &wave.scene;
    uint32_t slot = blockIdx.x * blockDim.x + threadIdx.x;
    Path path = {};
    bool is_alive = false;
    for (;;) {
        is_alive = is_alive || take_path(&wave, &path);
        if (!__any_sync(ALL_LANES, is_alive)) {
            return;
        }
        Ray ray = {path.origin, path.direction, INFINITY,
                   path.bounces == 0 ? (uint32_t)SURFACE_HIDDEN : 0,
                   ray_seed(&wave, path.number, path.steps)};
        Hit hit = trace<tracing, FIND_NEAREST>(scene, table, ray, is_alive);
        ShadowRay shadow = no_shadow_ray();
        is_alive = is_alive && bounce(&wave, slot, &path, hit, &shadow, features);
        bool is_lit = carries_light(&shadow);
        ray = Ray{shadow.origin, shadow.direction, shadow.t_max, 0, shadow.seed};
        hit = trace<tracing, FIND_ANY>(scene, table, ray, is_lit);
        if (is_lit && hit.primitive == NONE) {
            add_to_accumulator(&wave, path.number, shadow.radiance);
        }
    }
}

template <FusedTracing tracing> static Kernel choose_fused(uint32_t features)
{
    static const Variant variants[] = {{0, fused_kernel<tracing, 0>},
                                       {FUSED_FEATURES, fused_kernel<tracing, FUSED_FEATURES>}};
    return first_variant_with(variants, features);
}

void fused_trace_batch(Device *device, const Wave *wave, FusedTracing tracing)
{
    uint32_t features = wave->scene.features;
    Kernel kernel = tracing == LANES_TEST_ALONE ? choose_fused<LANES_TEST_ALONE>(features)
                                                : choose_fused<LANES_TEST_TOGETHER>(features);
    CardScope scope(device);
    device_begin_batch(device, wave);
    launch_resident(device, kernel, FUSED_THREADS, wave);
}
