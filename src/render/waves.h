/* The memory of the paths in flight. */
#pragma once

#include "src/device/compute.h"

/* One wave for a card, and one for each of a CPU's threads. A zeroed set is empty. */
typedef struct {
    Wave *waves;
    int count;
    uint32_t batch_paths;
    void *memory;
} WaveSet;

/* Gives each wave its queues and zeroed counts. They are no larger than `paths` could fill, or than
 * the device has room for; memory from an earlier call is kept if it is large enough. */
void waves_prepare(WaveSet *set, Device *device, uint64_t paths);

void waves_free(WaveSet *set, Device *device);
