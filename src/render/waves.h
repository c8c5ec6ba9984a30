/* The memory of the paths in flight. */
#pragma once

#include "src/device/compute.h"

typedef struct {
    uint64_t paths;        /* in the whole render */
    uint32_t accumulators; /* for each path, as are the next two */
    uint32_t shadow_rays;
    uint32_t stack_depth;
    uint32_t features;
    uint32_t sorted_kinds; /* a bit for each ShadeKind that needs a queue */
} WaveNeeds;

/* One wave for a card, and one for each of a CPU's threads. A zeroed set is empty. */
typedef struct {
    Wave *waves;
    int count;
    uint32_t batch_paths;
    WaveNeeds needs; /* that they were made for */
    void *memory;
} WaveSet;

/* Gives each wave its queues and zeroed counts. They are no larger than the paths could fill, or
 * than the device has room for; memory from an earlier call is kept if the needs are the same. */
void waves_prepare(WaveSet *set, Device *device, WaveNeeds needs);

void waves_free(WaveSet *set, Device *device);
