/* The memory of the paths in flight. */
#pragma once

#include "src/device/compute.h"

typedef struct {
    uint64_t paths;        /* in the whole render */
    uint32_t accumulators; /* for each path, as are the next two */
    uint32_t shadow_rays;
    uint32_t stack_depth;
    uint32_t features;
    uint32_t slowness;     /* its rays may take this many times as long as usual; 0 is as 1 */
    uint32_t sorted_kinds; /* a bit for each ShadeKind that needs a queue */
    bool has_lasers;
} WaveNeeds;

/* Two waves for a card, and one for each of a CPU's threads. As stored, all are in MAIN_STREAM.
 * A zeroed set is empty. */
typedef struct {
    Wave *waves;
    int count;
    uint32_t batch_paths;
    WaveNeeds needs; /* that they were made for */
    void *memory;
    bool has_level_order; /* see level_order.h */
} WaveSet;

/* Gives each wave its queues and zeroed counts. They are no larger than the paths could fill, or
 * than the device has room for; memory from an earlier call is kept if the needs are the same. */
void waves_prepare(WaveSet *set, Device *device, WaveNeeds needs);

/* That they have traced since they were prepared. */
uint64_t waves_rays(const WaveSet *set, Device *device);

void waves_free(WaveSet *set, Device *device);

/* Waves that work side by side through numbered batches, each with a host thread and a stream of
 * its own. Their work comes after all that was queued before team_begin, and before all that
 * follows team_end. */
typedef struct {
    const Wave *waves;
    uint32_t size;
    uint32_t batch_count;
    uint32_t next_batch;
} WaveTeam;

WaveTeam team_begin(Device *device, const WaveSet *set, uint32_t batch_count);

/* A copy of a member's wave, in its own stream. */
Wave team_wave(const WaveTeam *team, uint32_t member);

/* For any thread. False once all are taken. */
bool team_take_batch(WaveTeam *team, uint32_t *batch);

void team_end(Device *device, const WaveTeam *team);
