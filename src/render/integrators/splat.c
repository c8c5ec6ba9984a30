/* The splat integrator, which adds every point to every pixel. */
#include "src/render/integrators/integrators.h"

/* A launch takes this many (point, pixel) pairs for each path that a wave would hold. */
enum { PAIRS_PER_PATH = 8192, MIN_POINTS = 1024 };

static void splat_some_pixels(Device *device, Wave *wave, Batch work, uint32_t max_points,
                              Pass pass)
{
    for (uint32_t first = 0; first < work.sample_count; first += max_points) {
        wave->batch = (Batch){work.first_pixel, work.pixel_count, work.first_sample + first,
                              min_word(max_points, work.sample_count - first)};
        device_run_pass(device, pass, wave);
    }
    device_run_pass(device, PASS_TOTAL_BINS, wave);
}

void splat_add_points(Device *device, WaveSet *set, Batch work, Pass pass)
{
    /* A card is only full with some thousands of pixels; fewer take as long. */
    uint32_t paths = device_tuning(device).wave_paths;
    uint32_t max_pixels = min_word(work.pixel_count, paths / 8);
    double pairs = (double)paths * PAIRS_PER_PATH;
    uint32_t max_points = (uint32_t)fmax(pairs / fmax(max_pixels, paths / 512.0), MIN_POINTS);
    WaveTeam team = team_begin(device, set, (work.pixel_count + max_pixels - 1) / max_pixels);
#pragma omp parallel for num_threads(team.size)
    for (uint32_t member = 0; member < team.size; member++) {
        Wave wave = team_wave(&team, member);
        for (uint32_t batch = 0; team_take_batch(&team, &batch);) {
            uint32_t first = batch * max_pixels;
            Batch some = work;
            some.first_pixel += first;
            some.pixel_count = min_word(max_pixels, work.pixel_count - first);
            splat_some_pixels(device, &wave, some, max_points, pass);
        }
    }
    team_end(device, &team);
}
