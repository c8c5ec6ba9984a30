/* What the files of the CUDA back end share. */
#pragma once

#include <cuda_runtime.h>

#include "src/device/backend.h"

/* How many rounds the host queues ahead of the card. */
constexpr uint32_t ROUNDS_AHEAD = 2;

/* While one wave's launch drains, the other's fills the card. */
constexpr int WAVES = 2;

/* What one wave's host thread drives it with. */
struct Driver {
    cudaStream_t stream;
    uint32_t *watched; /* host memory that the card writes: a count for each round in flight */
    cudaEvent_t watched_events[ROUNDS_AHEAD + 1];
};

struct Card {
    int index;
    int multiprocessors;
    size_t shared_bytes; /* the most that a block can have */
    cudaMemPool_t pool;  /* null if the card has none */
    Driver drivers[WAVES];
};

/* Keeps the device's first failure. True if the call succeeded. */
bool cuda_check(Device *device, cudaError_t result, const char *call);

#define CHECK(device, call) cuda_check(device, call, #call)

/* Makes it the calling thread's card: it may have been opened on another. */
Card *use_card(Device *device);

/* The calling wave's stream. Outside the waves it is the default stream, which waits for theirs as
 * they wait for it. */
cudaStream_t use_stream(Device *device);

void cuda_open_memory(Device *device);
size_t cuda_free_bytes(Device *device);
void *cuda_allocate(Device *device, size_t bytes);
void cuda_release(Device *device, void *memory);

void cuda_scan(Device *device, uint64_t *values, uint32_t count);
bool cuda_sort(Device *device, Pairs pairs, Pairs spare, int key_bits);
void cuda_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
void cuda_run_pass(Device *device, Pass pass, const Wave *wave);
void cuda_trace(Device *device, Pass pass, const Wave *wave);
void cuda_sort_paths(Device *device, const Wave *wave);
void cuda_splat(Device *device, const Wave *wave);

/* The driver loads a file's kernels when one of them is first wanted, which takes tens of
 * milliseconds. These ask early, while the scene is still being read. */
void cuda_load_build(Device *device);
void cuda_load_passes(Device *device);
void cuda_load_tracing(Device *device);

template <typename Function> void load_kernel(Device *device, Function *kernel)
{
    cudaFuncAttributes unused;
    CHECK(device, cudaFuncGetAttributes(&unused, kernel));
}

using Kernel = void (*)(Wave);

/* A pass as it is compiled for some features. */
struct Variant {
    uint32_t features;
    Kernel kernel;
};

/* The last variant must have them all. */
inline Kernel first_variant_with(const Variant *variants, uint32_t features)
{
    while (features & ~variants->features) {
        variants++;
    }
    return variants->kernel;
}

/* Launches as many blocks as the card holds at once; the kernel must loop over its work. */
void launch_resident(Device *device, Kernel kernel, int threads, const Wave *wave);
