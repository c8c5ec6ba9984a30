/* Develops a film that is on a card. */
#include "kernels/film/develop.h"
#include "src/device/cuda/cuda.cuh"

static __global__ void develop_kernel(const __grid_constant__ Development work, uint32_t count)
{
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        develop_pixel(&work, i);
    }
}

void cuda_develop(Device *device, const Development *work)
{
    constexpr uint32_t THREADS = 256;
    CardScope scope(device);
    uint32_t count = work->view_count * work->width * work->height;
    develop_kernel<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream_of(device, MAIN_STREAM)>>>(
        *work, count);
    CHECK(device, cudaGetLastError());
}
