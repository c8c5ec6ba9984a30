/* A grid's build on a card: the steps' launches, and CUB's scan and sort. */
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "kernels/grid/exit_box.h"
#include "kernels/grid/overlap.h"
#include "src/device/cuda/cuda.cuh"

constexpr uint32_t STEP_THREADS = 128;

/* A step of a huge grid is cut into launches that each stay short. */
constexpr uint32_t MAX_STEP_LAUNCH = 8 << 20;

#define AS_STEP_KERNEL(name, function)                                                \
    static __global__ void function##_kernel(const __grid_constant__ GridBuild build, \
                                             uint32_t first, uint32_t end)            \
    {                                                                                 \
        uint32_t i = first + blockIdx.x * blockDim.x + threadIdx.x;                   \
        if (i < end) {                                                                \
            function(&build, i);                                                      \
        }                                                                             \
    }
BUILD_STEPS(AS_STEP_KERNEL)

#define AS_KERNEL_NAME(name, function) function##_kernel,

void cuda_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count)
{
    static void (*const kernels[])(GridBuild, uint32_t, uint32_t) = {BUILD_STEPS(AS_KERNEL_NAME)};
    CardScope scope(device);
    cudaStream_t stream = stream_of(device, MAIN_STREAM);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = count - first > MAX_STEP_LAUNCH ? first + MAX_STEP_LAUNCH : count;
        uint32_t blocks = (end - first + STEP_THREADS - 1) / STEP_THREADS;
        kernels[step]<<<blocks, STEP_THREADS, 0, stream>>>(*build, first, end);
        CHECK(device, cudaGetLastError());
    }
}

/* CUB is called twice: first to learn how much scratch memory it needs. */
template <typename Algorithm> static void run_cub(Device *device, const char *name, Algorithm run)
{
    size_t bytes = 0;
    cuda_check(device, run(nullptr, bytes), name);
    void *scratch = device_allocate(device, bytes);
    if (scratch) {
        cuda_check(device, run(scratch, bytes), name);
    }
    device_release(device, scratch);
}

void cuda_scan(Device *device, uint64_t *values, uint32_t count)
{
    CardScope scope(device);
    cudaStream_t stream = stream_of(device, MAIN_STREAM);
    run_cub(device, "a scan", [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, values, count, stream);
    });
}

bool cuda_sort(Device *device, Pairs pairs, Pairs spare, int key_bits)
{
    CardScope scope(device);
    cudaStream_t stream = stream_of(device, MAIN_STREAM);
    cub::DoubleBuffer<uint32_t> keys(pairs.places, spare.places);
    cub::DoubleBuffer<uint32_t> values(pairs.items, spare.items);
    run_cub(device, "a sort", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, pairs.count, 0,
                                               key_bits, stream);
    });
    return keys.selector == 1;
}

void cuda_load_build(Device *device)
{
    load_kernel(device, count_references_kernel);
}
