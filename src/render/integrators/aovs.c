#include "src/render/integrators/aovs.h"

#include "src/render/wavefront.h"

static void record_surface(Device *device, const Wave *wave)
{
    device_run_pass(device, PASS_RECORD_SURFACE, wave);
}

static void accumulate_records(Device *device, const Wave *wave)
{
    device_run_pass(device, PASS_ACCUMULATE_RECORDS, wave);
}

void record_surfaces(Device *device, WaveSet *set, Batch work)
{
    if (has_records(&set->waves->film)) {
        trace_pixels(device, set, work,
                     (Rounds){PASS_GENERATE, record_surface, accumulate_records, AOV_ACCUMULATORS});
    }
}

static void record_center(Device *device, const Wave *wave)
{
    device_run_pass(device, PASS_RECORD_CENTER, wave);
}

void record_centers(Device *device, WaveSet *set, uint32_t pixel_count)
{
    if (set->waves->film.centers) {
        trace_pixels(device, set, (Batch){0, pixel_count, 0, 1},
                     (Rounds){.start = PASS_GENERATE_CENTER, .shade = record_center});
    }
}
