#include "src/render/integrators/aovs.h"

#include "src/render/wavefront.h"

void record_surfaces(Device *device, WaveSet *set, Batch work)
{
    if (has_surface_aovs(&set->waves->film)) {
        trace_pixels(device, set, work, PATHS_AOV);
    }
}

void record_centers(Device *device, WaveSet *set, uint32_t pixel_count)
{
    if (set->waves->film.centers) {
        trace_pixels(device, set, (Batch){0, pixel_count, 0, 1}, PATHS_CENTER);
    }
}
