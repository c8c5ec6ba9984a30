/* A card's memory. It comes from a pool, so that a frame's or a pass's buffers cost no system call.
 * The virtual cards that clouds cut from a real one have no pools. */
#include "src/device/cuda/cuda.cuh"

void cuda_open_memory(Device *device)
{
    Card *card = use_card(device);
    int has_pools = 0;
    CHECK(device, cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, card->index));
    if (has_pools) {
        uint64_t kept_bytes = 4ull << 30;
        CHECK(device, cudaDeviceGetDefaultMemPool(&card->pool, card->index));
        CHECK(device,
              cudaMemPoolSetAttribute(card->pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    }
}

size_t cuda_free_bytes(Device *device)
{
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    uint64_t pooled_bytes = 0;
    cudaMemPool_t pool = use_card(device)->pool;
    CHECK(device, cudaMemGetInfo(&free_bytes, &total_bytes));
    if (pool) {
        CHECK(device,
              cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &pooled_bytes));
    }
    return free_bytes +
           (pooled_bytes > device->bytes_in_use ? pooled_bytes - device->bytes_in_use : 0);
}

void *cuda_allocate(Device *device, size_t bytes)
{
    void *memory = nullptr;
    cudaError_t result = use_card(device)->pool
                             ? cudaMallocAsync(&memory, bytes, use_stream(device))
                             : cudaMalloc(&memory, bytes);
    /* The caller has better words for a full card. */
    if (result != cudaErrorMemoryAllocation) {
        cuda_check(device, result, "cudaMalloc");
    }
    return result == cudaSuccess ? memory : nullptr;
}

void cuda_release(Device *device, void *memory)
{
    if (use_card(device)->pool) {
        CHECK(device, cudaFreeAsync(memory, use_stream(device)));
    } else {
        CHECK(device, cudaDeviceSynchronize());
        CHECK(device, cudaFree(memory));
    }
}
