/* A card's memory. It comes from a pool, so that a frame's or a pass's buffers cost no system call.
 * The virtual cards that clouds cut from a real one have no pools. */
#include "src/device/cuda/cuda.cuh"

void cuda_open_memory(Device *device)
{
    Card *card = card_of(device);
    int has_pools = 0;
    CHECK(device, cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, card->index));
    if (has_pools) {
        uint64_t kept_bytes = 4ull << 30;
        cudaMemPoolProps properties = {};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location.type = cudaMemLocationTypeDevice;
        properties.location.id = card->index;
        CHECK(device, cudaMemPoolCreate(&card->pool, &properties));
        CHECK(device,
              cudaMemPoolSetAttribute(card->pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
    }
}

void cuda_close_memory(Device *device)
{
    if (card_of(device)->pool) {
        CHECK(device, cudaMemPoolDestroy(card_of(device)->pool));
    }
}

size_t cuda_free_bytes(Device *device)
{
    CardScope scope(device);
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    uint64_t pooled_bytes = 0;
    uint64_t used_bytes = 0;
    cudaMemPool_t pool = card_of(device)->pool;
    CHECK(device, cudaMemGetInfo(&free_bytes, &total_bytes));
    if (pool) {
        CHECK(device,
              cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &pooled_bytes));
        CHECK(device, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used_bytes));
    }
    return free_bytes + (pooled_bytes > used_bytes ? pooled_bytes - used_bytes : 0);
}

void *cuda_allocate(Device *device, size_t bytes)
{
    CardScope scope(device);
    void *memory = nullptr;
    cudaMemPool_t pool = card_of(device)->pool;
    cudaError_t result =
        pool ? cudaMallocFromPoolAsync(&memory, bytes, pool, stream_of(device, MAIN_STREAM))
             : cudaMalloc(&memory, bytes);
    /* The caller has a better message for a full card. */
    if (result == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        return nullptr;
    }
    return cuda_check(device, result, "cudaMalloc") ? memory : nullptr;
}

void cuda_release(Device *device, void *memory)
{
    CardScope scope(device);
    if (card_of(device)->pool) {
        CHECK(device, cudaFreeAsync(memory, stream_of(device, MAIN_STREAM)));
    } else {
        CHECK(device, cudaStreamSynchronize(stream_of(device, MAIN_STREAM)));
        CHECK(device, cudaFree(memory));
    }
}

void cuda_copy(Device *device, void *target, const void *source, size_t bytes)
{
    CardScope scope(device);
    cudaStream_t stream = stream_of(device, MAIN_STREAM);
    CHECK(device, cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
    CHECK(device, cudaStreamSynchronize(stream));
}

void cuda_zero(Device *device, uint32_t stream, void *memory, size_t bytes)
{
    CardScope scope(device);
    CHECK(device, cudaMemsetAsync(memory, 0, bytes, stream_of(device, stream)));
}

/* The index of the card that holds an address, or -1. */
static int card_holding(const void *address)
{
    cudaPointerAttributes attributes = {};
    if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) {
        cudaGetLastError();
        return -1;
    }
    bool is_on_card =
        attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged;
    return is_on_card ? attributes.device : -1;
}

/* The copy goes in the default stream of the target's card, after what the caller queued there. */
bool cuda_copy_to_caller(Device *device, void *target, const void *source, size_t bytes,
                         Error *error)
{
    CardScope scope(device);
    int holder = card_holding(target);
    if (holder < 0) {
        return fail(error, STATUS_BAD_COMMAND, "the buffer is not in a card's memory");
    }
    CHECK(device, cudaSetDevice(holder));
    cudaError_t result = cudaMemcpy(target, source, bytes, cudaMemcpyDefault);
    if (result == cudaErrorInvalidValue) {
        cudaGetLastError();
        return fail(error, STATUS_BAD_COMMAND, "the buffer on the card cannot take %zu bytes",
                    bytes);
    }
    cuda_check(device, result, "cudaMemcpy");
    CHECK(device, cudaStreamSynchronize(cudaStreamLegacy));
    return device_finish(device, error);
}
