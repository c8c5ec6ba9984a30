/* The path tracer. */
#include "src/render/integrators/integrators.h"
#include "src/render/level_order.h"

void path_add_samples(Device *device, WaveSet *set, Batch work)
{
    trace_pixels(device, set, choose_level_order(device, set, work), PATHS_RADIANCE);
}
