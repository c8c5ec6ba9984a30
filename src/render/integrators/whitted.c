/* Whitted's tracer. Its rounds are short, so one kernel shades every kind of material. */
#include "src/render/integrators/integrators.h"
#include "src/render/wavefront.h"

static void shade(Device *device, const Wave *wave)
{
    device_run_pass(device, PASS_WHITTED, wave);
    device_run_pass(device, PASS_SHADOW, wave);
}

void whitted_add_samples(Device *device, WaveSet *set, Batch work)
{
    add_camera_samples(device, set, work, shade);
}
