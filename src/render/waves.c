#include "src/render/waves.h"

#include <stdlib.h>

#include "src/base/memory.h"

enum { FEWEST_PATHS = 256 };

/* Hands out the parts of one allocation. Without a base, it only measures them. */
typedef struct {
    char *base;
    size_t used;
} Carver;

static void *carve(Carver *carver, size_t count, size_t item_size)
{
    const size_t alignment = 256;
    void *part = carver->base ? carver->base + carver->used : NULL;
    carver->used += (count * item_size + alignment - 1) / alignment * alignment;
    return part;
}

#define CARVE_FIELD(Type, name) queue.name = carve(carver, capacity, sizeof(Type));
#define DEFINE_CARVE(function, Queue, FIELDS)                \
    static Queue function(Carver *carver, uint32_t capacity) \
    {                                                        \
        Queue queue;                                         \
        FIELDS(CARVE_FIELD)                                  \
        return queue;                                        \
    }

DEFINE_CARVE(carve_paths, PathQueue, PATH_FIELDS)
DEFINE_CARVE(carve_hits, HitQueue, HIT_FIELDS)
DEFINE_CARVE(carve_shadows, ShadowQueue, SHADOW_FIELDS)

/* Gives the bytes that all the waves take. */
static size_t carve_waves(WaveSet *set, uint32_t capacity, void *memory)
{
    Carver carver = {memory, 0};
    for (int i = 0; i < set->count; i++) {
        Wave *wave = &set->waves[i];
        wave->capacity = capacity;
        wave->counts = carve(&carver, 1, sizeof(WaveCounts));
        wave->paths = carve_paths(&carver, capacity);
        wave->survivors = carve_paths(&carver, capacity);
        wave->hits = carve_hits(&carver, capacity);
        wave->sorted = carve(&carver, (size_t)SHADE_KIND_COUNT * capacity, sizeof(uint32_t));
        wave->shadows = carve_shadows(&carver, capacity);
        wave->radiance = carve(&carver, set->batch_paths, sizeof(Vec4));
    }
    return carver.used;
}

static uint32_t at_most(uint32_t wanted, uint64_t limit)
{
    return wanted < limit ? wanted : (uint32_t)limit;
}

static void allocate_waves(WaveSet *set, Device *device, uint64_t paths)
{
    DeviceTuning tuning = device_tuning(device);
    set->count = tuning.waves;
    set->waves = allocate((size_t)set->count, sizeof(Wave));
    set->batch_paths = at_most(tuning.batch_paths, paths);
    uint32_t capacity = at_most(tuning.wave_paths, paths);
    /* The driver needs some room of its own to launch kernels. */
    size_t room = device_free_bytes(device) / 4 * 3;
    while (capacity > FEWEST_PATHS && carve_waves(set, capacity, NULL) > room) {
        capacity /= 2;
        set->batch_paths /= 2;
    }
    set->memory = device_allocate(device, carve_waves(set, capacity, NULL));
    carve_waves(set, capacity, set->memory);
}

void waves_prepare(WaveSet *set, Device *device, uint64_t paths)
{
    if (set->batch_paths < at_most(device_tuning(device).batch_paths, paths)) {
        waves_free(set, device);
        allocate_waves(set, device, paths);
    }
    for (int i = 0; i < set->count; i++) {
        device_zero(device, set->waves[i].counts, sizeof(WaveCounts));
    }
}

void waves_free(WaveSet *set, Device *device)
{
    device_release(device, set->memory);
    free(set->waves);
    *set = (WaveSet){0};
}
