/* Memory and kernels on an open device.
 *
 * Work is queued in a stream, in order, and may finish later. All of it goes to MAIN_STREAM, but
 * for the calls that take a wave, which go to that wave's. Streams are in no order among themselves
 * between one device_wait and the next, and each is fed by one host thread at a time.
 *
 * The first failure is kept, and makes later calls do nothing until device_recover, so a caller
 * checks once, with device_finish. Buffers can still be released. */
#pragma once

#include <stdint.h>

#include "kernels/film/development.h"
#include "kernels/grid/build.h"
#include "kernels/wavefront/passes.h"
#include "kernels/wavefront/wave.h"
#include "src/device/device.h"

enum { MAIN_STREAM = 0 };

/* The sizes of work that suit a device. */
typedef struct {
    int waves;                /* that run side by side, each with a stream and a host thread */
    uint32_t wave_paths;      /* in flight in each */
    uint32_t batch_paths;     /* traced before they are added to the film */
    uint32_t filling_paths;   /* with fewer in a call, much of its time is spent draining */
    uint32_t most_growth;     /* of both, in a long render */
    bool traces_levels_apart; /* see src/render/level_order.h */
    uint32_t max_exit_code;
    uint32_t max_exit_lookups; /* with the above, how hard to look for large exit boxes */
    double
        visits_per_opened_primitive; /* that each path must save, for a primitive's build to pay */
    double paths_per_second;         /* roughly, in a scene of ordinary difficulty */
} DeviceTuning;

DeviceTuning device_tuning(const Device *device);

size_t device_free_bytes(Device *device);

/* Not zeroed. NULL for no bytes, and after a failure. */
void *device_allocate(Device *device, size_t bytes);
void device_release(Device *device, const void *memory);

/* A new buffer with a copy of the host's bytes. */
void *device_upload(Device *device, const void *source, size_t bytes);

/* To, from or within the device. Host memory is free for use when it returns. */
void device_copy(Device *device, void *target, const void *source, size_t bytes);

void device_zero(Device *device, void *memory, size_t bytes);

/* Replaces each value with the sum of those before it, and gives the sum of all. The array must
 * have room for one more. */
uint64_t device_scan(Device *device, uint64_t *values, uint32_t count);

/* A stable sort by place, none of which is above `last_place`. It may replace the arrays. */
void device_sort(Device *device, Pairs *pairs, uint32_t last_place);

void device_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
void device_run_pass(Device *device, Pass pass, const Wave *wave);
void device_develop(Device *device, const Development *work);

/* Readies a wave for its batch: none of its paths has started. */
void device_begin_batch(Device *device, const Wave *wave);

/* Whether the wave had no paths in this round or one a few before: reading an old count does not
 * stall a card. Rounds are numbered from 0, and each must ask once. */
bool device_wave_has_drained(Device *device, const Wave *wave, uint32_t round);

/* Without waiting, so it knows of a full device at once, but of a fault in a kernel only later. */
bool device_has_failed(const Device *device);

/* Waits for the work of all the streams. */
void device_wait(Device *device);

/* The same. False if any has failed. */
bool device_finish(Device *device, Error *error);
