/* What the CPU and CUDA back ends each provide. compute.h and device.h say what the functions do.
 * After a failure only release, recover and close are called. None of them may call out_of_memory,
 * which does a longjmp. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "src/base/array.h"
#include "src/device/compute.h"

typedef struct {
    size_t (*free_bytes)(Device *device);
    void *(*allocate)(Device *device, size_t bytes); /* NULL if there is no room */
    void (*release)(Device *device, void *memory);
    void (*copy)(Device *device, void *target, const void *source, size_t bytes);
    bool (*copy_to_caller)(Device *device, void *target, const void *source, size_t bytes,
                           Error *error);
    void (*zero)(Device *device, uint32_t stream, void *memory, size_t bytes);
    /* scan and sort may each hold one buffer from device_allocate. */
    void (*scan)(Device *device, uint64_t *values, uint32_t count);
    /* True if the sorted pairs are in `spare`. */
    bool (*sort)(Device *device, Pairs pairs, Pairs spare, int key_bits);
    void (*run_step)(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
    void (*run_pass)(Device *device, Pass pass, const Wave *wave);
    void (*develop)(Device *device, const Development *work);
    bool (*wave_has_drained)(Device *device, const Wave *wave, uint32_t round);
    void (*finish)(Device *device);
    bool (*recover)(Device *device);
    void (*close)(Device *device);
} Backend;

typedef struct {
    void *memory;
    size_t bytes;
} Allocation;

/* See device_begin_watch. Threads share the last two, and use them atomically. */
typedef struct {
    bool (*should_stop)(void *data);
    void *data;
    double next_question; /* as clock_seconds tells it */
    bool has_stopped;
} Watch;

struct Device {
    const Backend *backend;
    void *state; /* the back end's own */
    int card;    /* its index, or NO_CARD */
    char name[32];
    char description[256];
    DeviceTuning tuning;
    Error failure; /* STATUS_OK until something fails */
    Watch watch;
    ARRAY(Allocation) allocations;
    size_t memory_limit; /* SIZE_MAX if there is none */
    size_t bytes_in_use;
    size_t peak_bytes;
};

void cpu_open(Device *device, int threads);

typedef enum {
    CUDA_READY,
    CUDA_ABSENT,     /* no driver, or no card */
    CUDA_OLD_DRIVER, /* the user should hear of this */
    CUDA_BROKEN,     /* a card is there but does not answer, which is no reason to take the CPU */
} CudaPresence;

/* Unless it is ready, the error says why. */
CudaPresence cuda_find_cards(int *count, Error *error);

bool cuda_open(Device *device, int index, Error *error);
void cuda_describe(int index, DeviceInfo *info);

/* For card_buffer.h. Reading gives NULL, or what went wrong. */
const char *cuda_read_unowned(int card, void *target, const void *source, size_t bytes);
void cuda_release_unowned(int card, void *memory);

#ifdef __cplusplus
}
#endif
