/* The CUDA back end: finding a card, opening it, and its streams of work. */
#include <mutex>
#include <omp.h>

#include "src/device/cuda/cuda.cuh"

/* The driver opens eight channels to the card unless told otherwise, at some 15 ms each. The
 * environment may only be changed before there are other threads. */
__attribute__((constructor)) static void ask_for_few_channels()
{
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "3", 0);
}

bool cuda_check(Device *device, cudaError_t result, const char *call)
{
    static std::mutex failing;
    std::lock_guard<std::mutex> lock(failing);
    if (result != cudaSuccess && device->failure.status == STATUS_OK) {
        error_set(&device->failure, STATUS_MACHINE, "%s failed: %s, in %.*s", device->name,
                  cudaGetErrorString(result), (int)strcspn(call, "("), call);
    }
    return result == cudaSuccess;
}

Card *use_card(Device *device)
{
    Card *card = (Card *)device->state;
    CHECK(device, cudaSetDevice(card->index));
    return card;
}

cudaStream_t use_stream(Device *device)
{
    Card *card = use_card(device);
    return omp_in_parallel() ? card->drivers[omp_get_thread_num()].stream : cudaStreamLegacy;
}

static void cuda_finish(Device *device)
{
    use_card(device);
    CHECK(device, cudaDeviceSynchronize());
}

static void cuda_copy(Device *device, void *target, const void *source, size_t bytes)
{
    cudaStream_t stream = use_stream(device);
    CHECK(device, cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
    cuda_finish(device);
}

static void cuda_zero(Device *device, void *memory, size_t bytes)
{
    CHECK(device, cudaMemsetAsync(memory, 0, bytes, use_stream(device)));
}

/* A kernel follows the others without a pause, where a copy would hand over to another engine. */
static __global__ void copy_word(uint32_t *target, const uint32_t *source)
{
    *target = *source;
}

static bool cuda_has_seen_zero(Device *device, const uint32_t *count, uint32_t round)
{
    Driver *driver = &use_card(device)->drivers[omp_get_thread_num()];
    cudaStream_t stream = use_stream(device);
    uint32_t newest = round % (ROUNDS_AHEAD + 1);
    copy_word<<<1, 1, 0, stream>>>(driver->watched + newest, count);
    CHECK(device, cudaGetLastError());
    CHECK(device, cudaEventRecord(driver->watched_events[newest], stream));
    if (round < ROUNDS_AHEAD) {
        return false;
    }
    uint32_t oldest = (round - ROUNDS_AHEAD) % (ROUNDS_AHEAD + 1);
    return !CHECK(device, cudaEventSynchronize(driver->watched_events[oldest])) ||
           driver->watched[oldest] == 0;
}

static void open_driver(Device *device, Driver *driver)
{
    CHECK(device, cudaStreamCreate(&driver->stream));
    CHECK(device, cudaMallocHost(&driver->watched, (ROUNDS_AHEAD + 1) * sizeof(uint32_t)));
    for (cudaEvent_t &event : driver->watched_events) {
        CHECK(device, cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
}

static void close_driver(Device *device, Driver *driver)
{
    for (cudaEvent_t event : driver->watched_events) {
        if (event) {
            CHECK(device, cudaEventDestroy(event));
        }
    }
    if (driver->stream) {
        CHECK(device, cudaStreamDestroy(driver->stream));
    }
    CHECK(device, cudaFreeHost(driver->watched));
}

static void cuda_close(Device *device)
{
    Card *card = use_card(device);
    for (Driver &driver : card->drivers) {
        close_driver(device, &driver);
    }
    delete card;
}

static const Backend cuda_backend = {
    cuda_free_bytes, cuda_allocate, cuda_release,  cuda_copy,          cuda_zero,   cuda_scan,
    cuda_sort,       cuda_run_step, cuda_run_pass, cuda_has_seen_zero, cuda_finish, cuda_close,
};

CudaPresence cuda_find_cards(int *count, Error *error)
{
    int driver = 0;
    *count = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        error_set(error, STATUS_MACHINE, "there is no NVIDIA driver");
        return CUDA_ABSENT;
    }
    cudaError_t result = cudaGetDeviceCount(count);
    if (result == cudaErrorInsufficientDriver) {
        error_set(error, STATUS_MACHINE,
                  "the NVIDIA driver is for CUDA %d.%d, but this program was built with CUDA %d.%d",
                  driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000,
                  CUDART_VERSION % 1000 / 10);
        return CUDA_OLD_DRIVER;
    }
    if (result == cudaErrorNoDevice || result == cudaErrorStubLibrary) {
        error_set(error, STATUS_MACHINE, "the NVIDIA driver shows no card");
        return CUDA_ABSENT;
    }
    /* CUDA reserves many gigabytes of addresses as it starts, and touches next to none. */
    const char *hint = result == cudaErrorMemoryAllocation
                           ? "; CUDA cannot start under `ulimit -v`, so lift it or use `-d cpu`"
                           : "";
    error_set(error, STATUS_MACHINE, "%s%s", cudaGetErrorString(result), hint);
    return result == cudaSuccess ? CUDA_READY : CUDA_BROKEN;
}

void cuda_list_card(int index, FILE *stream)
{
    cudaDeviceProp card;
    cudaError_t result = cudaGetDeviceProperties(&card, index);
    if (result == cudaSuccess) {
        fprintf(stream, "cuda:%-2d %s, sm_%d%d, %.0f GB\n", index, card.name, card.major,
                card.minor, (double)card.totalGlobalMem * 1e-9);
    } else {
        fprintf(stream, "cuda:%-2d %s\n", index, cudaGetErrorString(result));
    }
}

/* CUDA's own words for this do not say what to do. */
static void check_code_fits(Device *device, const cudaDeviceProp &card)
{
    cudaFuncAttributes unused;
    cudaError_t result = cudaFuncGetAttributes(&unused, copy_word);
    if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion) {
        error_set(&device->failure, STATUS_MACHINE,
                  "this program has no code for %s (%s); build it with `make CUDA_ARCHS=%d%d`",
                  device->name, card.name, card.major, card.minor);
    }
}

bool cuda_open(Device *device, int index, Error *error)
{
    Card *card = new Card();
    card->index = index;
    device->backend = &cuda_backend;
    device->state = card;
    snprintf(device->name, sizeof device->name, "cuda:%d", index);
    use_card(device);
    /* The waves' threads may have only one processor between them. */
    CHECK(device, cudaSetDeviceFlags(cudaDeviceScheduleYield));

    cudaDeviceProp properties = {};
    CHECK(device, cudaGetDeviceProperties(&properties, index));
    snprintf(device->description, sizeof device->description, "%s", properties.name);
    card->multiprocessors = properties.multiProcessorCount;
    card->shared_bytes = properties.sharedMemPerBlockOptin;
    cuda_open_memory(device);
    for (Driver &driver : card->drivers) {
        open_driver(device, &driver);
    }

    check_code_fits(device, properties);
    cuda_load_build(device);
    cuda_load_passes(device);
    cuda_load_tracing(device);

    /* Enough paths that a launch's tail is a small part of it, on a card of any size. */
    device->tuning.waves = WAVES;
    device->tuning.wave_paths = (uint32_t)card->multiprocessors * 16 * 1024;
    device->tuning.batch_paths = 4 * device->tuning.wave_paths;
    device->tuning.max_exit_code = 8;
    device->tuning.max_exit_lookups = 1024;
    return device_finish(device, error);
}
