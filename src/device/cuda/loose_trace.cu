/* Here every lane has a ray to test. Within a walk among instances, only the few that are starting
 * one do. */
#include "src/device/cuda/loose_trace.cuh"

constexpr int LOOSE_THREADS = 128;
constexpr int LOOSE_BLOCKS = 6; /* on a multiprocessor, which caps the registers */

DEVICE void intersect_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    Ray ray = queued_ray(wave, slot, TRACE_PATHS, features);
    Hit hit = intersect_loose(&wave->scene, &ray, FIND_NEAREST, features);
    store_hit(&wave->hits, slot, hit, FEATURE_INSTANCES);
}

DEVICE void attenuate_shadow(const Wave *wave, uint32_t slot, uint32_t features)
{
    bool goes_on = !is_shadow_blocked(wave, slot);
    for (uint32_t boundaries = 0; goes_on && boundaries < MAX_SHADOW_BOUNDARIES; boundaries++) {
        Ray ray = queued_ray(wave, slot, TRACE_ATTENUATED_SHADOWS, features);
        Hit hit = intersect_loose(&wave->scene, &ray, FIND_NEAREST, features);
        goes_on = advance_shadow_ray(wave, slot, hit, features & wave->scene.features);
    }
}

template <TraceJob job, uint32_t features>
static __global__ void __launch_bounds__(LOOSE_THREADS, LOOSE_BLOCKS)
    loose_kernel(const __grid_constant__ Wave wave)
{
    uint32_t count = job == TRACE_PATHS ? wave.counts->paths : wave.counts->shadow_rays;
    uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
    for (uint32_t slot = first; slot < count; slot += gridDim.x * blockDim.x) {
        if (job == TRACE_PATHS) {
            intersect_path(&wave, slot, features);
        } else {
            attenuate_shadow(&wave, slot, features);
        }
    }
}

constexpr uint32_t ANY_LOOSE = (FEATURE_ALL & ~FEATURE_MOTION) | FEATURE_PLANE_TREE;
constexpr uint32_t SOLID_LOOSE = ANY_LOOSE & ~(FEATURE_HIT_FILTER | FEATURE_COMPLEX_CUT_OUTS);
constexpr uint32_t PLAIN_LOOSE = SOLID_LOOSE & ~(FEATURE_PLANE_TREE | FULL_ATTENUATION);

template <TraceJob job, uint32_t... variants> static Kernel choose_variant(uint32_t features)
{
    static const Variant table[] = {{variants, loose_kernel<job, variants>}...};
    return first_variant_with(table, features & ANY_LOOSE);
}

void cuda_trace_loose(Device *device, TraceJob job, const Wave *wave)
{
    uint32_t features = wave->scene.trace_features;
    Kernel kernel =
        job == TRACE_PATHS
            ? choose_variant<TRACE_PATHS, PLAIN_LOOSE, SOLID_LOOSE, ANY_LOOSE>(features)
            : choose_variant<TRACE_ATTENUATED_SHADOWS, PLAIN_LOOSE, ANY_LOOSE>(features);
    launch_resident(device, kernel, LOOSE_THREADS, wave);
}

void cuda_load_loose(Device *device)
{
    load_kernel(device, loose_kernel<TRACE_PATHS, PLAIN_LOOSE>);
}
