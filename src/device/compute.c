/* What both back ends share: memory accounting, and stopping at the first failure. */
#include "src/device/compute.h"

#include "src/base/clock.h"
#include "src/base/runtime.h"
#include "src/device/backend.h"

#define SECONDS_BETWEEN_QUESTIONS 0.02

bool device_has_failed(const Device *device)
{
    return device->failure.status != STATUS_OK ||
           __atomic_load_n(&device->watch.has_stopped, __ATOMIC_RELAXED);
}

void device_begin_watch(Device *device, bool (*should_stop)(void *data), void *data)
{
    device->watch = (Watch){should_stop, data, clock_seconds() + SECONDS_BETWEEN_QUESTIONS, false};
}

static void ask_watcher(Watch *watch)
{
    double now = clock_seconds();
    double due = 0;
    __atomic_load(&watch->next_question, &due, __ATOMIC_RELAXED);
    if (now >= due) {
        due = now + SECONDS_BETWEEN_QUESTIONS;
        __atomic_store(&watch->next_question, &due, __ATOMIC_RELAXED);
        if (watch->should_stop(watch->data)) {
            __atomic_store_n(&watch->has_stopped, true, __ATOMIC_RELAXED);
        }
    }
}

bool device_end_watch(Device *device)
{
    bool has_stopped = device->watch.has_stopped;
    device->watch = (Watch){0};
    if (has_stopped) {
        device_wait(device);
    }
    return has_stopped && !device_has_failed(device);
}

DeviceTuning device_tuning(const Device *device)
{
    return device->tuning;
}

static size_t bytes_allowed(const Device *device)
{
    return device->memory_limit - device->bytes_in_use;
}

/* Makes room to record one more buffer. Called before the back end is, so that running out of host
 * memory neither loses a buffer nor jumps out of the back end. */
static void reserve_record(Device *device)
{
    array_reserve(&device->allocations, 1);
}

size_t device_free_bytes(Device *device)
{
    if (device_has_failed(device)) {
        return 0;
    }
    size_t free_bytes = device->backend->free_bytes(device);
    return free_bytes < bytes_allowed(device) ? free_bytes : bytes_allowed(device);
}

static double megabytes(size_t bytes)
{
    return (double)bytes * 1e-6;
}

void *device_allocate(Device *device, size_t bytes)
{
    if (device_has_failed(device) || bytes == 0) {
        return NULL;
    }
    reserve_record(device);
    void *memory = bytes <= bytes_allowed(device) ? device->backend->allocate(device, bytes) : NULL;
    if (!memory && !device_has_failed(device)) {
        size_t free_bytes = device_free_bytes(device);
        error_set(&device->failure, STATUS_MACHINE,
                  "%s is out of memory: the render holds %.0f MB and needs at least %.0f MB more, "
                  "but %.0f MB are free",
                  device->name, megabytes(device->bytes_in_use), megabytes(bytes),
                  megabytes(free_bytes));
    }
    if (memory) {
        array_push(&device->allocations, (Allocation){memory, bytes});
        device->bytes_in_use += bytes;
    }
    if (device->bytes_in_use > device->peak_bytes) {
        device->peak_bytes = device->bytes_in_use;
    }
    return memory;
}

void device_release(Device *device, const void *memory)
{
    /* The newest buffers are the likeliest to go. */
    for (size_t i = device->allocations.count; memory && i-- > 0;) {
        Allocation *allocation = &device->allocations.items[i];
        if (allocation->memory == memory) {
            device->backend->release(device, allocation->memory);
            device->bytes_in_use -= allocation->bytes;
            *allocation = device->allocations.items[--device->allocations.count];
            return;
        }
    }
}

void *device_upload(Device *device, const void *source, size_t bytes)
{
    void *memory = device_allocate(device, bytes);
    device_copy(device, memory, source, bytes);
    return memory;
}

void device_copy(Device *device, void *target, const void *source, size_t bytes)
{
    if (!device_has_failed(device) && bytes > 0) {
        device->backend->copy(device, target, source, bytes);
    }
}

void device_zero(Device *device, void *memory, size_t bytes)
{
    if (!device_has_failed(device) && bytes > 0) {
        device->backend->zero(device, MAIN_STREAM, memory, bytes);
    }
}

uint64_t device_scan(Device *device, uint64_t *values, uint32_t count)
{
    uint64_t total = 0;
    if (!device_has_failed(device)) {
        device_zero(device, values + count, sizeof *values);
        reserve_record(device);
        device->backend->scan(device, values, count + 1);
        device_copy(device, &total, values + count, sizeof total);
    }
    return total;
}

void device_sort(Device *device, Pairs *pairs, uint32_t last_place)
{
    size_t bytes = pairs->count * sizeof(uint32_t);
    Pairs spare = {device_allocate(device, bytes), device_allocate(device, bytes), pairs->count};
    int key_bits = 32 - __builtin_clz(last_place | 1u);
    reserve_record(device);
    if (!device_has_failed(device) && bytes > 0 &&
        device->backend->sort(device, *pairs, spare, key_bits)) {
        Pairs sorted = spare;
        spare = *pairs;
        *pairs = sorted;
    }
    device_release(device, spare.places);
    device_release(device, spare.items);
}

void device_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count)
{
    check_deadline();
    if (!device_has_failed(device) && count > 0) {
        device->backend->run_step(device, step, build, count);
    }
}

void device_run_pass(Device *device, Pass pass, const Wave *wave)
{
    if (device->watch.should_stop) {
        ask_watcher(&device->watch);
    }
    if (!device_has_failed(device)) {
        device->backend->run_pass(device, pass, wave);
    }
}

void device_develop(Device *device, const Development *work)
{
    if (!device_has_failed(device)) {
        device->backend->develop(device, work);
    }
}

void device_begin_batch(Device *device, const Wave *wave)
{
    if (!device_has_failed(device)) {
        device->backend->zero(device, wave->stream, &wave->counts->started, sizeof(uint32_t));
    }
}

bool device_wave_has_drained(Device *device, const Wave *wave, uint32_t round)
{
    return device_has_failed(device) || device->backend->wave_has_drained(device, wave, round);
}

void device_wait(Device *device)
{
    if (!device_has_failed(device)) {
        device->backend->finish(device);
    }
}

bool device_finish(Device *device, Error *error)
{
    device_wait(device);
    if (device_has_failed(device)) {
        *error = device->failure;
    }
    return !device_has_failed(device);
}
