/* Launches the passes in which each thread works alone. */
#include "kernels/passes/accumulate.h"
#include "kernels/passes/generate.h"
#include "kernels/passes/shade.h"
#include "src/device/cuda.cuh"

constexpr int PASS_THREADS = 128;

void launch_resident(Device *device, void (*kernel)(Wave), int threads, const Wave *wave)
{
    Card *card = use_card(device);
    int blocks = 0;
    if (CHECK(device, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0))) {
        kernel<<<blocks * card->multiprocessors, threads, 0, card->stream>>>(*wave);
        CHECK(device, cudaGetLastError());
    }
}

static __global__ void plan_round_kernel(const __grid_constant__ Wave wave)
{
    plan_round(&wave);
}

/* Only the card knows how long a queue is, so the threads stride over whatever is there. */
#define AS_PASS_KERNEL(name, function, size, heeded)                       \
    template <uint32_t features>                                           \
    static __global__ void __launch_bounds__(PASS_THREADS)                 \
        function##_kernel(const __grid_constant__ Wave arguments)          \
    {                                                                      \
        const Wave *wave = &arguments;                                     \
        uint32_t count = size;                                             \
        uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;            \
        for (uint32_t i = first; i < count; i += gridDim.x * blockDim.x) { \
            function(wave, i, features);                                   \
        }                                                                  \
    }
WAVE_PASSES(AS_PASS_KERNEL)

#define AS_PASS_CASE(name, function, size, heeded)                                 \
    case PASS_##name:                                                              \
        launch_resident(device,                                                    \
                        wave->scene.features &(heeded) ? function##_kernel<heeded> \
                                                       : function##_kernel<0>,     \
                        PASS_THREADS, wave);                                       \
        break;

void cuda_run_pass(Device *device, Pass pass, const Wave *wave)
{
    switch (pass) {
    case PASS_PLAN:
        plan_round_kernel<<<1, 1, 0, use_card(device)->stream>>>(*wave);
        CHECK(device, cudaGetLastError());
        break;
    case PASS_TRAVERSE:
        cuda_traverse(device, wave);
        break;
    case PASS_SHADOW:
        cuda_trace_shadows(device, wave);
        break;
        WAVE_PASSES(AS_PASS_CASE)
    }
}
