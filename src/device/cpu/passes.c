#include "src/device/cpu/passes.h"

#include "kernels/wavefront/sort.h"
#include "src/device/cpu/trace.h"

#define AS_PASS_CASE(name, ...) \
    case PASS_##name:           \
        cpu_pass_##name(wave);  \
        break;

void cpu_run_pass(Device *device, Pass pass, const Wave *wave)
{
    (void)device;
    uint32_t features = wave->scene.features;
    switch (pass) {
    case PASS_INTERSECT:
        cpu_trace(wave, wave->counts->paths, TRACE_PATHS);
        break;
    case PASS_SHADOW:
        cpu_trace(wave, wave->counts->shadow_rays,
                  features & FEATURE_TRANSMITTANCE ? TRACE_ATTENUATED_SHADOWS : TRACE_SHADOWS);
        break;
    case PASS_SORT:
        for (uint32_t slot = 0; slot < wave->counts->paths; slot++) {
            sort_path(wave, slot, features);
        }
        break;
    case PASS_SPLAT:
        cpu_pass_SPLAT_BY_PIXEL(wave);
        break;
        WAVE_PASSES(AS_PASS_CASE)
    }
}
