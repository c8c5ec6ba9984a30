/* The CUDA back end: finding a card, opening it, and its streams of work. */
#include <dlfcn.h>

#include "src/device/cuda/cuda.cuh"

bool cuda_check(Device *device, cudaError_t result, const char *call)
{
    if (result == cudaSuccess) {
        return true;
    }
    /* This thread's next launch would report it again. */
    cudaGetLastError();
    pthread_mutex_lock(&card_of(device)->failure_lock);
    if (device->failure.status == STATUS_OK) {
        error_set(&device->failure, STATUS_MACHINE, "%s failed: %s, in %.*s", device->name,
                  cudaGetErrorString(result), (int)strcspn(call, "("), call);
    }
    pthread_mutex_unlock(&card_of(device)->failure_lock);
    return false;
}

CardScope::CardScope(Device *device) : card(card_of(device))
{
    card->get_context(&outer);
    CHECK(device, cudaSetDevice(card->index));
}

CardScope::~CardScope()
{
    card->set_context(outer);
}

static void cuda_finish(Device *device)
{
    CardScope scope(device);
    for (const Stream &stream : card_of(device)->streams) {
        if (stream.handle) {
            CHECK(device, cudaStreamSynchronize(stream.handle));
        }
    }
}

/* A fault in a kernel spoils the context for good, and every later wait reports it. */
static bool cuda_recover(Device *device)
{
    cudaGetLastError();
    cuda_finish(device);
    return !device_has_failed(device);
}

/* A kernel, since cudaMemcpyAsync would stall the stream to switch to the copy engine. */
static __global__ void copy_word(uint32_t *target, const uint32_t *source)
{
    *target = *source;
}

static bool cuda_wave_has_drained(Device *device, const Wave *wave, uint32_t round)
{
    CardScope scope(device);
    const Stream *stream = &card_of(device)->streams[wave->stream];
    uint32_t newest = round % (ROUNDS_AHEAD + 1);
    copy_word<<<1, 1, 0, stream->handle>>>(stream->path_counts + newest, &wave->counts->paths);
    CHECK(device, cudaGetLastError());
    CHECK(device, cudaEventRecord(stream->counts_written[newest], stream->handle));
    if (round < ROUNDS_AHEAD) {
        return false;
    }
    uint32_t oldest = (round - ROUNDS_AHEAD) % (ROUNDS_AHEAD + 1);
    return !CHECK(device, cudaEventSynchronize(stream->counts_written[oldest])) ||
           stream->path_counts[oldest] == 0;
}

static void open_stream(Device *device, Stream *stream)
{
    CHECK(device, cudaStreamCreateWithFlags(&stream->handle, cudaStreamNonBlocking));
    CHECK(device, cudaMallocHost(&stream->path_counts, (ROUNDS_AHEAD + 1) * sizeof(uint32_t)));
    for (cudaEvent_t &event : stream->counts_written) {
        CHECK(device, cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
}

static void close_stream(Device *device, Stream *stream)
{
    for (cudaEvent_t event : stream->counts_written) {
        if (event) {
            CHECK(device, cudaEventDestroy(event));
        }
    }
    if (stream->handle) {
        CHECK(device, cudaStreamDestroy(stream->handle));
    }
    CHECK(device, cudaFreeHost(stream->path_counts));
}

static void leave_context(Device *device)
{
    CardScope scope(device);
    Card *card = card_of(device);
    cuda_finish(device);
    cuda_close_memory(device);
    for (Stream &stream : card->streams) {
        close_stream(device, &stream);
    }
    if (card->has_set_flags) {
        CHECK(device, cudaSetDeviceFlags(cudaDeviceScheduleAuto));
    }
}

static void cuda_close(Device *device)
{
    leave_context(device);
    dlclose(card_of(device)->driver);
    release(device->state);
}

static const Backend cuda_backend = {
    cuda_free_bytes,     cuda_allocate, cuda_release, cuda_copy,
    cuda_copy_to_caller, cuda_zero,     cuda_scan,    cuda_sort,
    cuda_run_step,       cuda_run_pass, cuda_develop, cuda_wave_has_drained,
    cuda_finish,         cuda_recover,  cuda_close,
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

void cuda_describe(int index, DeviceInfo *info)
{
    snprintf(info->name, sizeof info->name, "cuda:%d", index);
    cudaDeviceProp card;
    cudaError_t result = cudaGetDeviceProperties(&card, index);
    if (result == cudaSuccess) {
        snprintf(info->description, sizeof info->description, "%s, sm_%d%d, %.0f GB", card.name,
                 card.major, card.minor, (double)card.totalGlobalMem * 1e-9);
    } else {
        snprintf(info->description, sizeof info->description, "%s", cudaGetErrorString(result));
        cudaGetLastError();
    }
}

/* CUDA's own message for a binary without code for the card does not say how to fix that. */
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

/* The runtime has loaded the driver already. Linking to it would keep the program from starting on
 * a machine that has none. */
static Card *create_card(int index)
{
    Card *card = (Card *)allocate(1, sizeof(Card));
    card->index = index;
    card->driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!card->driver) {
        release(card);
        return nullptr;
    }
    card->get_context = DRIVER_FUNCTION(card->driver, cuCtxGetCurrent);
    card->set_context = DRIVER_FUNCTION(card->driver, cuCtxSetCurrent);
    return card;
}

/* Whether nothing in this process, such as PyTorch, has started the card's context or chosen its
 * flags. */
static bool is_context_unclaimed(const Card *card)
{
    auto get_device = DRIVER_FUNCTION(card->driver, cuDeviceGet);
    auto get_state = DRIVER_FUNCTION(card->driver, cuDevicePrimaryCtxGetState);
    CUdevice handle = 0;
    unsigned flags = 0;
    int is_active = 0;
    return get_device(&handle, card->index) == CUDA_SUCCESS &&
           get_state(handle, &flags, &is_active) == CUDA_SUCCESS && !is_active &&
           (flags & ~CU_CTX_MAP_HOST) == 0;
}

bool cuda_open(Device *device, int index, Error *error)
{
    Card *card = create_card(index);
    if (!card) {
        return fail(error, STATUS_MACHINE, "cannot use cuda:%d: %s", index, dlerror());
    }
    device->backend = &cuda_backend;
    device->state = card;
    device->card = index;
    snprintf(device->name, sizeof device->name, "cuda:%d", index);
    card->has_set_flags = is_context_unclaimed(card);
    CardScope scope(device);
    if (card->has_set_flags) {
        /* The waves' threads may have only one processor between them. */
        CHECK(device, cudaSetDeviceFlags(cudaDeviceScheduleYield));
    }

    cudaDeviceProp properties = {};
    CHECK(device, cudaGetDeviceProperties(&properties, index));
    snprintf(device->description, sizeof device->description, "%s", properties.name);
    card->multiprocessors = properties.multiProcessorCount;
    card->shared_bytes = properties.sharedMemPerBlockOptin;
    cuda_open_memory(device);
    for (Stream &stream : card->streams) {
        open_stream(device, &stream);
    }

    check_code_fits(device, properties);
    cuda_load_build(device);
    cuda_load_passes(device);
    cuda_load_tracing(device);

    /* Enough paths that a launch's tail is a small part of it, on a card of any size. */
    device->tuning.waves = WAVES;
    device->tuning.wave_paths = (uint32_t)card->multiprocessors * 16 * 1024;
    device->tuning.batch_paths = 4 * device->tuning.wave_paths;
    device->tuning.filling_paths = WAVES * device->tuning.batch_paths;
    device->tuning.most_growth = 4;
    device->tuning.traces_levels_apart = true;
    device->tuning.max_exit_code = 8;
    device->tuning.max_exit_lookups = 1024;
    device->tuning.paths_per_second = 3e6 * card->multiprocessors;
    device->tuning.visits_per_opened_primitive = 20;
    return device_finish(device, error);
}
