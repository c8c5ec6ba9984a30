/* The machine that runs kernels: a CUDA card or the CPU's threads, behind one interface. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/base/error.h"

typedef struct Device Device;

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } DeviceKind;

typedef struct {
    DeviceKind kind;
    int index;           /* which card */
    int threads;         /* for the CPU; 0 is all that this process may use */
    size_t memory_limit; /* in bytes, past which it acts as if it were full; 0 is none */
} DeviceChoice;

/* Takes a few tenths of a second for a card, so call it on a thread while assets load. With
 * DEVICE_AUTO it says why if it takes the CPU. NULL on failure. */
Device *device_open(DeviceChoice choice, Error *error);

/* Also releases every buffer that is still allocated. It allocates nothing, and may follow a jump
 * from out_of_memory. */
void device_close(Device *device);

/* Forgets a failure, such as a full card, so that work can go on. The work since the failure was
 * not done: buffers that it should have filled can only be released. False if the device is lost.
 */
bool device_recover(Device *device);

/* Lets work be abandoned part way. Until device_end_watch, any thread that runs passes asks
 * `should_stop` every few hundredths of a second. Once that is true, the device acts as if it had
 * failed, so that whatever is feeding it soon returns. */
void device_begin_watch(Device *device, bool (*should_stop)(void *data), void *data);

/* True if work was abandoned. The device is then usable again, but not what that work was writing.
 */
bool device_end_watch(Device *device);

/* "cpu" or "cuda:0", as --device takes it. */
const char *device_name(const Device *device);

enum { NO_CARD = -1 };

/* Its index, or NO_CARD for the CPU. */
int device_card(const Device *device);

/* "2 threads" or "NVIDIA H200". */
const char *device_description(const Device *device);

size_t device_bytes_in_use(const Device *device);
size_t device_peak_bytes(const Device *device);

/* Fills a buffer that the calling program holds on a card, from any memory, and waits. If the
 * target is no such buffer, or the device is the CPU, the error is STATUS_BAD_COMMAND and the
 * device is unharmed. */
bool device_copy_to_caller(Device *device, void *target, const void *source, size_t bytes,
                           Error *error);

typedef struct {
    char name[32];         /* "cpu" or "cuda:0" */
    char description[320]; /* "2 threads" or "NVIDIA H200, sm_90, 150 GB" */
} DeviceInfo;

/* Index 0 is the CPU, and the cards follow. False past the last, and then `why_none` says why: for
 * index 1, why there is no card. */
bool device_describe(int index, DeviceInfo *info, Error *why_none);
