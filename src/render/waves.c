#include "src/render/waves.h"

#include <stdlib.h>

#include "src/base/memory.h"

enum { MIN_PATHS = 256 };

/* Hands out the parts of one allocation. Without a base, it only measures them. */
typedef struct {
    char *base;
    size_t used;
} Suballocator;

static void *suballocate(Suballocator *parts, size_t count, size_t item_size)
{
    const size_t alignment = 256;
    void *part = parts->base && count > 0 ? parts->base + parts->used : NULL;
    parts->used += (count * item_size + alignment - 1) / alignment * alignment;
    return part;
}

#define SUBALLOCATE_FIELD(Type, name, needed_by) \
    queue.name = suballocate(parts, (needed_by) & ~features ? 0 : capacity, sizeof(Type));
#define DEFINE_SUBALLOCATE(function, Queue, FIELDS)                                  \
    static Queue function(Suballocator *parts, uint32_t capacity, uint32_t features) \
    {                                                                                \
        Queue queue;                                                                 \
        FIELDS(SUBALLOCATE_FIELD)                                                    \
        return queue;                                                                \
    }

DEFINE_SUBALLOCATE(suballocate_paths, PathQueue, PATH_FIELDS)
DEFINE_SUBALLOCATE(suballocate_hits, HitQueue, HIT_FIELDS)
DEFINE_SUBALLOCATE(suballocate_shadows, ShadowQueue, SHADOW_FIELDS)

static CaughtPaths suballocate_caught(Suballocator *parts, uint32_t capacity, uint32_t features)
{
    CaughtPaths caught;
    caught.paths = suballocate_paths(parts, capacity, features);
    caught.hits = suballocate_hits(parts, capacity, features);
    caught.samples = suballocate(parts, capacity, sizeof(CatcherSample));
    return caught;
}

static LaserSpots suballocate_spots(Suballocator *parts, uint32_t capacity, uint32_t features)
{
    LaserSpots spots;
    spots.beams = suballocate_paths(parts, capacity, features);
    spots.hits = suballocate_hits(parts, capacity, features);
    spots.aims = suballocate(parts, capacity, sizeof(LaserAim));
    return spots;
}

static ManifoldQueues suballocate_manifold(Suballocator *parts, uint32_t capacity)
{
    ManifoldQueues queues = {0};
    queues.receivers = suballocate(parts, capacity, sizeof(Receiver));
    queues.connections = suballocate(parts, capacity, sizeof(Connection));
    for (int stage = MANIFOLD_AIM + 1; stage < MANIFOLD_STAGE_COUNT; stage++) {
        queues.queues[stage] = suballocate(parts, capacity, sizeof(uint32_t));
    }
    return queues;
}

/* Gives the bytes that all the waves take. */
static size_t suballocate_waves(WaveSet *set, uint32_t capacity, void *memory)
{
    Suballocator parts = {memory, 0};
    WaveNeeds needs = set->needs;
    for (int i = 0; i < set->count; i++) {
        Wave *wave = &set->waves[i];
        wave->capacity = capacity;
        wave->counts = suballocate(&parts, 1, sizeof(WaveCounts));
        wave->paths = suballocate_paths(&parts, capacity, needs.features);
        wave->survivors = suballocate_paths(&parts, capacity, needs.features);
        wave->hits = suballocate_hits(&parts, capacity, needs.features);
        for (int kind = 0; kind < SHADE_KIND_COUNT; kind++) {
            size_t slots = needs.sorted_kinds >> kind & 1u ? capacity : 0;
            wave->sorted[kind] = suballocate(&parts, slots, sizeof(uint32_t));
        }
        wave->shadows = suballocate_shadows(&parts, capacity * needs.shadow_rays, needs.features);
        wave->accumulators =
            suballocate(&parts, (size_t)set->batch_paths * needs.accumulators, sizeof(Accumulator));
        if (needs.stack_depth > 0) {
            wave->stacks =
                suballocate_paths(&parts, set->batch_paths * needs.stack_depth, needs.features);
            wave->stack_heights = suballocate(&parts, set->batch_paths, sizeof(uint32_t));
        }
        if (needs.has_lasers) {
            wave->spots = suballocate_spots(&parts, set->batch_paths, needs.features);
        }
        if (needs.features & FEATURE_MANIFOLDS) {
            wave->manifold = suballocate_manifold(&parts, capacity);
        }
        if (needs.features & FEATURE_SHADOW_CATCHER) {
            wave->caught = suballocate_caught(&parts, set->batch_paths, needs.features);
        }
    }
    return parts.used;
}

/* At least 1. */
static uint32_t share_of(uint32_t whole, uint32_t parts, uint64_t limit)
{
    uint32_t share = whole / parts < limit ? whole / parts : (uint32_t)limit;
    return share > 0 ? share : 1;
}

/* Each launch ends in a tail of a few long rays, so larger waves are faster. But only a long render
 * repays their memory. */
static DeviceTuning tuning_for(const Device *device, WaveNeeds needs)
{
    const uint64_t least_waves_in_render = 3;
    DeviceTuning tuning = device_tuning(device);
    if (needs.slowness > 0) {
        tuning.wave_paths = share_of(tuning.wave_paths, needs.slowness, NONE);
        return tuning;
    }
    uint64_t repaid = needs.paths / (least_waves_in_render * tuning.wave_paths);
    uint32_t growth = share_of(tuning.most_growth, 1, repaid);
    tuning.wave_paths *= growth;
    tuning.batch_paths *= growth;
    return tuning;
}

static void allocate_waves(WaveSet *set, Device *device, WaveNeeds needs)
{
    DeviceTuning tuning = tuning_for(device, needs);
    set->needs = needs;
    set->count = tuning.waves;
    set->waves = allocate((size_t)set->count, sizeof(Wave));
    /* A stored path takes the room of about four accumulators. */
    uint32_t stored_paths = needs.stack_depth + (needs.features & FEATURE_SHADOW_CATCHER ? 1 : 0) +
                            (needs.has_lasers ? 1 : 0);
    set->batch_paths =
        share_of(tuning.batch_paths, needs.accumulators + 4 * stored_paths, needs.paths);
    uint32_t capacity = share_of(tuning.wave_paths, needs.shadow_rays, set->batch_paths);
    /* The driver needs some room of its own to launch kernels. */
    size_t room = device_free_bytes(device) / 4 * 3;
    while (capacity > MIN_PATHS && suballocate_waves(set, capacity, NULL) > room) {
        capacity /= 2;
        set->batch_paths /= 2;
    }
    set->memory = device_allocate(device, suballocate_waves(set, capacity, NULL));
    suballocate_waves(set, capacity, set->memory);
}

static bool are_same(WaveNeeds a, WaveNeeds b)
{
    return a.paths == b.paths && a.accumulators == b.accumulators &&
           a.shadow_rays == b.shadow_rays && a.stack_depth == b.stack_depth &&
           a.features == b.features && a.slowness == b.slowness &&
           a.sorted_kinds == b.sorted_kinds && a.has_lasers == b.has_lasers;
}

void waves_prepare(WaveSet *set, Device *device, WaveNeeds needs)
{
    if (!set->memory || !are_same(needs, set->needs)) {
        waves_free(set, device);
        allocate_waves(set, device, needs);
    }
    set->has_level_order = false;
    for (int i = 0; i < set->count; i++) {
        device_zero(device, set->waves[i].counts, sizeof(WaveCounts));
    }
}

uint64_t waves_rays(const WaveSet *set, Device *device)
{
    uint64_t total = 0;
    for (int i = 0; i < set->count; i++) {
        uint64_t rays = 0;
        device_copy(device, &rays, &set->waves[i].counts->rays, sizeof rays);
        total += rays;
    }
    return total;
}

WaveTeam team_begin(Device *device, const WaveSet *set, uint32_t batch_count)
{
    uint32_t size = batch_count > 1 ? min_word((uint32_t)set->count, batch_count) : 1;
    if (size > 1) {
        device_wait(device);
    }
    return (WaveTeam){.waves = set->waves, .size = size, .batch_count = batch_count};
}

Wave team_wave(const WaveTeam *team, uint32_t member)
{
    Wave wave = team->waves[member];
    wave.stream = member;
    return wave;
}

bool team_take_batch(WaveTeam *team, uint32_t *batch)
{
    *batch = __atomic_fetch_add(&team->next_batch, 1, __ATOMIC_RELAXED);
    return *batch < team->batch_count;
}

void team_end(Device *device, const WaveTeam *team)
{
    if (team->size > 1) {
        device_wait(device);
    }
}

void waves_free(WaveSet *set, Device *device)
{
    device_release(device, set->memory);
    release(set->waves);
    *set = (WaveSet){0};
}
