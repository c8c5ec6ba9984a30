/* The path tracer. */
#include "src/render/integrators/integrators.h"
#include "src/render/wavefront.h"

static void shade(Device *device, const Wave *wave)
{
    if (wave->scene.features & FEATURE_SORTING) {
        device_run_pass(device, PASS_SORT, wave);
    }
    for (int kind = 0; kind < SHADE_KIND_COUNT; kind++) {
        if (wave->scene.shade_kinds >> kind & 1u) {
            device_run_pass(device, (Pass)(PASS_SHADE_DIFFUSE + kind), wave);
        }
    }
    device_run_pass(device, PASS_SHADOW, wave);
}

void path_add_samples(Device *device, WaveSet *set, Batch work)
{
    add_camera_samples(device, set, work, shade);
}
