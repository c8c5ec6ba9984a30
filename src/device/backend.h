/* What cpu.c and cuda.cu each provide. compute.h says what the functions do; device.c keeps the
 * accounts, and calls none of them after a failure. */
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
    void (*zero)(Device *device, void *memory, size_t bytes);
    void (*scan)(Device *device, uint64_t *values, uint32_t count);
    /* True if the sorted pairs are in `spare`. */
    bool (*sort)(Device *device, Pairs pairs, Pairs spare, int key_bits);
    void (*run_step)(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
    void (*run_pass)(Device *device, Pass pass, const Wave *wave);
    bool (*has_seen_zero)(Device *device, const uint32_t *count, uint32_t round);
    void (*finish)(Device *device);
    void (*close)(Device *device);
} Backend;

typedef struct {
    void *memory;
    size_t bytes;
} Allocation;

struct Device {
    const Backend *backend;
    void *state; /* the back end's own */
    char name[32];
    char description[256];
    DeviceTuning tuning;
    Error failure; /* STATUS_OK until something fails */
    ARRAY(Allocation) allocations;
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
void cuda_list_card(int index, FILE *stream);

#ifdef __cplusplus
}
#endif
