/* The CPU's passes: a function for each in WAVE_PASSES, which loops over its queue. They are spread
 * over several files, so that an edit recompiles few of them. */
#pragma once

#include "kernels/wavefront/passes.h"
#include "kernels/wavefront/wave.h"

typedef struct Device Device;

#define DECLARE_PASS(name, size, work) void cpu_pass_##name(const Wave *wave);
WAVE_PASSES(DECLARE_PASS)

#define DEFINE_PASS(name, size, work)                        \
    void cpu_pass_##name(const Wave *wave)                   \
    {                                                        \
        uint32_t features = wave->scene.features;            \
        (void)features;                                      \
        for (uint32_t i = 0, count = size; i < count; i++) { \
            work;                                            \
        }                                                    \
    }

void cpu_run_pass(Device *device, Pass pass, const Wave *wave);
