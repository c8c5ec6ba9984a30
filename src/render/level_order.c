#include "src/render/level_order.h"

#include "src/base/clock.h"

/* A trial must fill the device to tell the orders apart, and the work must repay a slow one. */
enum { WAVES_IN_TRIAL = 2, LEAST_TRIALS_IN_WORK = 3 };

static bool has_both_levels(const SceneView *scene)
{
    return scene->first_instance_grid != NONE && scene->world_grid_count == 1;
}

static void set_order(WaveSet *set, bool instances_go_first)
{
    for (int i = 0; i < set->count; i++) {
        set->waves[i].scene.instances_go_first = instances_go_first;
    }
}

/* Takes the trial's samples from the work, and gives their seconds. */
static double try_order(Device *device, WaveSet *set, Batch *work, uint32_t samples,
                        bool instances_go_first)
{
    Batch trial = {work->first_pixel, work->pixel_count, work->first_sample, samples};
    work->first_sample += samples;
    work->sample_count -= samples;
    set_order(set, instances_go_first);
    device_wait(device);
    double started = clock_seconds();
    trace_pixels(device, set, trial, PATHS_RADIANCE);
    device_wait(device);
    return clock_seconds() - started;
}

Batch choose_level_order(Device *device, WaveSet *set, Batch work)
{
    DeviceTuning tuning = device_tuning(device);
    uint32_t samples = WAVES_IN_TRIAL * tuning.wave_paths / (work.pixel_count + 1) + 1;
    if (!tuning.traces_levels_apart || set->has_level_order ||
        !has_both_levels(&set->waves->scene) ||
        work.sample_count < LEAST_TRIALS_IN_WORK * samples) {
        return work;
    }
    double world_first = try_order(device, set, &work, samples, false);
    double instances_first = try_order(device, set, &work, samples, true);
    set_order(set, instances_first < world_first);
    set->has_level_order = true;
    return work;
}
