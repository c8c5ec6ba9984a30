/* Launches the passes in which each thread works alone. */
#include "kernels/passes/accumulate.h"
#include "kernels/passes/generate.h"
#include "kernels/passes/locate.h"
#include "kernels/passes/shade.h"
#include "kernels/passes/sort.h"
#include "src/device/cuda.cuh"

#ifndef TUNE_PASS_BLOCKS
#define TUNE_PASS_BLOCKS 6
#endif
constexpr int PASS_THREADS = 128;
constexpr int PASS_BLOCKS = TUNE_PASS_BLOCKS; /* on a multiprocessor; this caps the registers */

void launch_resident(Device *device, Kernel kernel, int threads, const Wave *wave)
{
    Card *card = use_card(device);
    int blocks = 0;
    if (CHECK(device, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0))) {
        kernel<<<blocks * card->multiprocessors, threads, 0, card->stream>>>(*wave);
        CHECK(device, cudaGetLastError());
    }
}

/* Only the card knows how long a queue is, so the threads stride over whatever is there. Features
 * that the variant lacks are known to be absent, and their code is left out. */
#define AS_PASS_KERNEL(name, size, work)                                     \
    template <uint32_t variant>                                              \
    static __global__ void __launch_bounds__(PASS_THREADS, PASS_BLOCKS)      \
        name##_kernel(const __grid_constant__ Wave arguments)                \
    {                                                                        \
        const Wave *wave = &arguments;                                       \
        [[maybe_unused]] uint32_t features = variant & wave->scene.features; \
        uint32_t count = size;                                               \
        uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;              \
        for (uint32_t i = first; i < count; i += gridDim.x * blockDim.x) {   \
            work;                                                            \
        }                                                                    \
    }
WAVE_PASSES(AS_PASS_KERNEL)

#define AS_GENERAL_KERNEL(name, ...) name##_kernel<FEATURE_ALL>,

/* Diffuse shading is the bulk of most scenes' work, so it alone has lean variants. */
static Kernel choose_kernel(Pass pass, uint32_t features)
{
    constexpr uint32_t TEXTURED = FEATURE_TEXTURES | FEATURE_PASSABLE;
    static const Kernel general[] = {WAVE_PASSES(AS_GENERAL_KERNEL)};
    static const Variant diffuse[] = {
        {0, SHADE_DIFFUSE_kernel<0>},
        {TEXTURED, SHADE_DIFFUSE_kernel<TEXTURED>},
        {FEATURE_ALL, SHADE_DIFFUSE_kernel<FEATURE_ALL>},
    };
    return pass == PASS_SHADE_DIFFUSE ? first_variant_with(diffuse, features) : general[pass];
}

void cuda_run_pass(Device *device, Pass pass, const Wave *wave)
{
    if (pass == PASS_TRAVERSE || pass == PASS_SHADOW) {
        cuda_trace(device, pass, wave);
    } else {
        launch_resident(device, choose_kernel(pass, wave->scene.features), PASS_THREADS, wave);
    }
}
