/* What the files of the CUDA back end share. */
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <pthread.h>

#include "src/device/backend.h"

/* How many rounds the host queues ahead of the card. */
constexpr uint32_t ROUNDS_AHEAD = 2;

/* While one wave's launch drains, the other's fills the card. */
constexpr int WAVES = 2;

/* It does not synchronize with CUDA's default stream, which belongs to the calling program. */
struct Stream {
    cudaStream_t handle;
    uint32_t *path_counts; /* host memory that the card writes: one for each round in flight */
    cudaEvent_t counts_written[ROUNDS_AHEAD + 1];
};

struct Card {
    int index;
    int multiprocessors;
    size_t shared_bytes; /* the most that a block can have */
    cudaMemPool_t pool;  /* this Device's own; null if the card has no pools */
    Stream streams[WAVES];
    pthread_mutex_t failure_lock;
    bool has_set_flags; /* of the context; they are put back at the end */
    void *driver;       /* libcuda, for what the runtime cannot do */
    decltype(&cuCtxGetCurrent) get_context;
    decltype(&cuCtxSetCurrent) set_context;
};

/* Keeps the device's first failure. True if the call succeeded. */
bool cuda_check(Device *device, cudaError_t result, const char *call);

#define CHECK(device, call) cuda_check(device, call, #call)

#define DRIVER_FUNCTION(driver, name) ((decltype(&name))dlsym(driver, #name))

inline Card *card_of(const Device *device)
{
    return (Card *)device->state;
}

inline cudaStream_t stream_of(const Device *device, uint32_t stream)
{
    return card_of(device)->streams[stream].handle;
}

/* Makes the card current on this thread, and at the end of the scope gives the calling program its
 * own context back. cudaSetDevice could not: it would start one on a card that had none. */
class CardScope
{
  public:
    explicit CardScope(Device *device);
    CardScope(const CardScope &) = delete;
    ~CardScope();

  private:
    const Card *card;
    CUcontext outer = nullptr;
};

void cuda_open_memory(Device *device);
void cuda_close_memory(Device *device);
size_t cuda_free_bytes(Device *device);
void *cuda_allocate(Device *device, size_t bytes);
void cuda_release(Device *device, void *memory);
void cuda_copy(Device *device, void *target, const void *source, size_t bytes);
bool cuda_copy_to_caller(Device *device, void *target, const void *source, size_t bytes,
                         Error *error);
void cuda_zero(Device *device, uint32_t stream, void *memory, size_t bytes);

void cuda_scan(Device *device, uint64_t *values, uint32_t count);
bool cuda_sort(Device *device, Pairs pairs, Pairs spare, int key_bits);
void cuda_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
void cuda_run_pass(Device *device, Pass pass, const Wave *wave);
void cuda_develop(Device *device, const Development *work);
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
