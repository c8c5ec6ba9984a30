/* A grid's build on the CPU: its steps, a prefix sum, and a radix sort. */
#include "src/device/cpu/grid_build.h"

#include "kernels/grid/exit_box.h"
#include "kernels/grid/overlap.h"

void cpu_scan(Device *device, uint64_t *values, uint32_t count)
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
        to.items[slot] = from.items[i];
    }
}

bool cpu_sort(Device *device, Pairs pairs, Pairs spare, int key_bits)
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

void cpu_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count)
{
    enum { CHUNK = 2048 };
    static void (*const steps[])(const GridBuild *, uint32_t) = {BUILD_STEPS(AS_STEP_FUNCTION)};
#pragma omp parallel for schedule(dynamic, CHUNK) \
    num_threads(device->tuning.waves) if (count > CHUNK)
    for (uint32_t i = 0; i < count; i++) {
        steps[step](build, i);
    }
}
