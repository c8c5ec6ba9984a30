/* Launches the passes in which each thread works alone. */
#include "kernels/wavefront/all.h"
#include "src/device/cuda/cuda.cuh"

constexpr int PASS_THREADS = 128;

/* The blocks on a multiprocessor, which caps the registers. */
static constexpr int blocks_for(uint32_t variant)
{
    return variant == 0 ? 8 : 6;
}

void launch_resident(Device *device, Kernel kernel, int threads, const Wave *wave)
{
    Card *card = card_of(device);
    int blocks = 0;
    if (CHECK(device, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0))) {
        kernel<<<blocks * card->multiprocessors, threads, 0, stream_of(device, wave->stream)>>>(
            *wave);
        CHECK(device, cudaGetLastError());
    }
}

/* Only the card knows how long a queue is, so the threads stride over whatever is there. Features
 * that the variant lacks are known to be absent, and their code is left out. */
#define AS_PASS_KERNEL(name, size, work)                                        \
    template <uint32_t variant>                                                 \
    static __global__ void __launch_bounds__(PASS_THREADS, blocks_for(variant)) \
        name##_kernel(const __grid_constant__ Wave arguments)                   \
    {                                                                           \
        const Wave *wave = &arguments;                                          \
        [[maybe_unused]] uint32_t features = variant & wave->scene.features;    \
        uint32_t count = size;                                                  \
        uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;                 \
        for (uint32_t i = first; i < count; i += gridDim.x * blockDim.x) {      \
            work;                                                               \
        }                                                                       \
    }
WAVE_PASSES(AS_PASS_KERNEL)

constexpr uint32_t TEXTURED = FEATURE_TEXTURES | FEATURE_PASSABLE;

constexpr uint32_t PLAIN_SOLIDS =
    FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_SORTING | FEATURE_VOLUMES | FEATURE_PASSABLE;
constexpr uint32_t USUAL = FEATURE_ALL & ~(FEATURE_PHOTONS | FEATURE_LAYERS);

/* Shading a surface is much of the work, and every feature costs it registers. So it comes in
 * several forms. No other pass gathers photons. */
static constexpr uint32_t variant_of(Pass pass, uint32_t wanted)
{
    bool shades_surface = pass >= PASS_SHADE_DIFFUSE && pass <= PASS_SHADE_PRINCIPLED;
    return shades_surface ? wanted : FEATURE_ALL & ~FEATURE_PHOTONS;
}

#define AS_VARIANT(name, features)                                 \
    {                                                              \
        features, name##_kernel<variant_of(PASS_##name, features)> \
    }
#define AS_VARIANTS(name, ...) \
    {AS_VARIANT(name, PLAIN_SOLIDS), AS_VARIANT(name, USUAL), AS_VARIANT(name, FEATURE_ALL)},

/* Scenes of diffuse surfaces alone have leaner forms still. */
static Kernel choose_kernel(Pass pass, uint32_t features)
{
    static const Variant general[][3] = {WAVE_PASSES(AS_VARIANTS)};
    static const Variant diffuse[] = {
        AS_VARIANT(SHADE_DIFFUSE, 0),   AS_VARIANT(SHADE_DIFFUSE, TEXTURED),
        general[PASS_SHADE_DIFFUSE][0], general[PASS_SHADE_DIFFUSE][1],
        general[PASS_SHADE_DIFFUSE][2],
    };
    return first_variant_with(pass == PASS_SHADE_DIFFUSE ? diffuse : general[pass], features);
}

void cuda_run_pass(Device *device, Pass pass, const Wave *wave)
{
    CardScope scope(device);
    if (pass == PASS_INTERSECT || pass == PASS_SHADOW) {
        cuda_trace(device, pass, wave);
    } else if (pass == PASS_SORT) {
        cuda_sort_paths(device, wave);
    } else if (pass == PASS_SPLAT) {
        cuda_splat(device, wave);
    } else {
        launch_resident(device, choose_kernel(pass, wave->scene.features), PASS_THREADS, wave);
    }
}

void cuda_load_passes(Device *device)
{
    load_kernel(device, choose_kernel(PASS_PLAN, 0));
}
