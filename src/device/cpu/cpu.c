/* The CPU back end: the same kernels, compiled by gcc. All threads share each step of a grid's
 * build, but each runs the passes of a wave of its own, small enough to stay in its cache. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels/grid/exit_box.h"
#include "kernels/wavefront/all.h"
#include "src/base/memory.h"
#include "src/device/backend.h"
#include "src/device/cpu/trace.h"

/* The system's own count of free pages leaves out its caches, which it would give up. */
static size_t cpu_free_bytes(Device *device)
{
    size_t total = memory_capacity();
    return total > device->bytes_in_use ? total - device->bytes_in_use : 0;
}

/* Rays read all over a large grid, and with small pages most reads would miss the TLB. */
static void *cpu_allocate(Device *device, size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    (void)device;
    void *memory = NULL;
    if (posix_memalign(&memory, bytes < HUGE_PAGE ? _Alignof(Counter) : HUGE_PAGE, bytes) != 0) {
        return NULL;
    }
    madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

static void cpu_release(Device *device, void *memory)
{
    (void)device;
    free(memory);
}

static void cpu_copy(Device *device, void *target, const void *source, size_t bytes)
{
    (void)device;
    memcpy(target, source, bytes);
}

static bool cpu_copy_to_caller(Device *device, void *target, const void *source, size_t bytes,
                               Error *error)
{
    (void)device;
    (void)target;
    (void)source;
    (void)bytes;
    return fail(error, STATUS_BAD_COMMAND, "the CPU cannot fill a buffer on a card");
}

static void cpu_zero(Device *device, uint32_t stream, void *memory, size_t bytes)
{
    (void)device;
    (void)stream;
    memset(memory, 0, bytes);
}

static void cpu_scan(Device *device, uint64_t *values, uint32_t count)
{
    (void)device;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t value = values[i];
        values[i] = sum;
        sum += value;
    }
}

enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(Pairs from, Pairs to, int shift)
{
    uint64_t next[DIGITS] = {0};
    for (uint32_t i = 0; i < from.count; i++) {
        next[from.places[i] >> shift & (DIGITS - 1)]++;
    }
    cpu_scan(NULL, next, DIGITS);
    for (uint32_t i = 0; i < from.count; i++) {
        uint64_t slot = next[from.places[i] >> shift & (DIGITS - 1)]++;
        to.places[slot] = from.places[i];
        to.primitives[slot] = from.primitives[i];
    }
}

static bool cpu_sort(Device *device, Pairs pairs, Pairs spare, int key_bits)
{
    (void)device;
    bool is_in_spare = false;
    for (int shift = 0; shift < key_bits; shift += DIGIT_BITS) {
        sort_by_digit(is_in_spare ? spare : pairs, is_in_spare ? pairs : spare, shift);
        is_in_spare = !is_in_spare;
    }
    return is_in_spare;
}

#define AS_STEP_FUNCTION(name, function) [STEP_##name] = (function),

static void cpu_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count)
{
    enum { CHUNK = 2048 };
    static void (*const steps[])(const GridBuild *, uint32_t) = {BUILD_STEPS(AS_STEP_FUNCTION)};
#pragma omp parallel for schedule(dynamic, CHUNK) \
    num_threads(device->tuning.waves) if (count > CHUNK)
    for (uint32_t i = 0; i < count; i++) {
        steps[step](build, i);
    }
}

#define AS_PASS_CASE(name, size, work)                       \
    case PASS_##name:                                        \
        for (uint32_t i = 0, count = size; i < count; i++) { \
            work;                                            \
        }                                                    \
        break;

static void run_any_pass(Pass pass, const Wave *wave)
{
    uint32_t features = wave->scene.features;
    switch (pass) {
    case PASS_INTERSECT:
        cpu_trace(wave, wave->counts->paths, TRACE_PATHS);
        break;
    case PASS_SHADOW:
        cpu_trace(wave, wave->counts->queued.y,
                  features & FEATURE_SEE_THROUGH ? TRACE_DIMMED_SHADOWS : TRACE_SHADOWS);
        break;
    case PASS_SORT:
        for (uint32_t slot = 0; slot < wave->counts->paths; slot++) {
            sort_path(wave, slot, features);
        }
        break;
    case PASS_SPLAT:
        run_any_pass(PASS_SPLAT_BY_PIXEL, wave);
        break;
        WAVE_PASSES(AS_PASS_CASE)
    }
}

/* Branches on the features matter only where shading is cheapest, so that alone has a lean form. */
static void cpu_run_pass(Device *device, Pass pass, const Wave *wave)
{
    (void)device;
    if (pass != PASS_SHADE_DIFFUSE || wave->scene.features != 0) {
        run_any_pass(pass, wave);
        return;
    }
    for (uint32_t i = 0, count = wave->counts->paths; i < count; i++) {
        shade_path(wave, i, SHADE_DIFFUSE, 0);
    }
}

static bool cpu_wave_has_drained(Device *device, const Wave *wave, uint32_t round)
{
    (void)device;
    (void)round;
    return wave->counts->paths == 0;
}

/* Each call has done its work by the time that it returns, and nothing is held. */
static void cpu_do_nothing(Device *device)
{
    (void)device;
}

/* Its only failure is a buffer that did not fit. */
static bool cpu_recover(Device *device)
{
    (void)device;
    return true;
}

static const Backend cpu_backend = {
    .free_bytes = cpu_free_bytes,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .copy = cpu_copy,
    .copy_to_caller = cpu_copy_to_caller,
    .zero = cpu_zero,
    .scan = cpu_scan,
    .sort = cpu_sort,
    .run_step = cpu_run_step,
    .run_pass = cpu_run_pass,
    .wave_has_drained = cpu_wave_has_drained,
    .finish = cpu_do_nothing,
    .recover = cpu_recover,
    .close = cpu_do_nothing,
};

void cpu_open(Device *device, int threads)
{
    threads = threads > 0 ? threads : omp_get_max_threads();
    device->backend = &cpu_backend;
    /* Large exit boxes would take a CPU longer to find than they save in most renders. */
    device->tuning = (DeviceTuning){
        .waves = threads,
        .wave_paths = 512,
        .batch_paths = 4096,
        .max_exit_code = 2,
        .max_exit_lookups = 16,
    };
    snprintf(device->name, sizeof device->name, "cpu");
    snprintf(device->description, sizeof device->description, "%d thread%s", threads,
             threads == 1 ? "" : "s");
}
