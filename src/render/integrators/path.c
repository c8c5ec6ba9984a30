/* The path tracer. */
#include "src/render/integrators/integrators.h"
#include "src/render/wavefront.h"

void path_add_samples(Device *device, WaveSet *set, Batch work)
{
    trace_pixels(device, set, work, PATHS_RADIANCE);
}
