/* The CPU back end: the same kernels, compiled by gcc. All threads share each step of a grid's
 * build, but each runs the passes of a wave of its own, small enough to stay in its cache. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels/film/develop.h"
#include "src/base/memory.h"
#include "src/device/backend.h"
#include "src/device/cpu/grid_build.h"
#include "src/device/cpu/passes.h"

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

static void cpu_develop(Device *device, const Development *work)
{
    uint32_t count = work->view_count * work->width * work->height;
#pragma omp parallel for num_threads(device->tuning.waves)
    for (uint32_t i = 0; i < count; i++) {
        develop_pixel(work, i);
    }
}

static bool cpu_wave_has_drained(Device *device, const Wave *wave, uint32_t round)
{
    (void)device;
    (void)round;
    return wave->counts->paths == 0;
}

/* Each call has done its work by the time that it returns, and there is nothing to close. */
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
    .develop = cpu_develop,
    .wave_has_drained = cpu_wave_has_drained,
    .finish = cpu_do_nothing,
    .recover = cpu_recover,
    .close = cpu_do_nothing,
};

void cpu_open(Device *device, int threads)
{
    threads = threads > 0 ? threads : omp_get_max_threads();
    device->backend = &cpu_backend;
    device->card = NO_CARD;
    /* Large exit boxes would take a CPU longer to find than they save in most renders. */
    device->tuning = (DeviceTuning){
        .waves = threads,
        .wave_paths = 512,
        .batch_paths = 4096,
        .most_growth = 1,
        .max_exit_code = 2,
        .max_exit_lookups = 16,
        .paths_per_second = 2e5 * threads,
        .visits_per_opened_primitive = 1.5,
    };
    snprintf(device->name, sizeof device->name, "cpu");
    snprintf(device->description, sizeof device->description, "%d thread%s", threads,
             threads == 1 ? "" : "s");
}
