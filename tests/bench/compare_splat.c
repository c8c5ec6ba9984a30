/* Times splat's kernel beside the obvious one, a thread for each pixel that adds to global memory,
 * and checks that their bins are equal to the bit.
 *
 *     compare-splat SCENE [name=value ...] */
#include <stdio.h>
#include <string.h>

#include "src/base/clock.h"
#include "src/render/integrators/integrators.h"
#include "tests/bench/comparison.h"

/* The best of three runs, in seconds; negative after a failure. */
static double time_pass(Bench *bench, Pass pass, Film *film)
{
    Batch work = {0, film->settings.width * film->settings.height, 0,
                  (uint32_t)bench->scene.splat.points.count};
    double best = INFINITY;
    for (int run = 0; run < 3; run++) {
        if (!renderer_load(bench->renderer, &bench->scene, &bench->error)) {
            return -1;
        }
        double started = clock_seconds();
        splat_add_points(bench->device, renderer_waves(bench->renderer), work, pass);
        device_finish(bench->device, &bench->error);
        best = fmin(best, clock_seconds() - started);
    }
    return renderer_read_film(bench->renderer, film, &bench->error) ? best : -1;
}

static bool compare(Bench *bench)
{
    const FilmSettings *settings = &bench->scene.film;
    if (bench->scene.path.integrator != INTEGRATOR_SPLAT || settings->bins.count == 0) {
        return fail(&bench->error, STATUS_BAD_SCENE, "the scene must splat into bins");
    }
    Film fast = film_create(settings);
    Film obvious = film_create(settings);
    double fast_seconds = time_pass(bench, PASS_SPLAT, &fast);
    double obvious_seconds = time_pass(bench, PASS_SPLAT_BY_PIXEL, &obvious);
    bool are_equal = memcmp(fast.bins, obvious.bins, film_bin_bytes(settings)) == 0;
    film_free(&fast);
    film_free(&obvious);
    if (fast_seconds < 0 || obvious_seconds < 0) {
        return false;
    }
    printf("%s, %ux%ux%u, %zu points: %.2f ms against %.2f ms, %.1f times faster\n",
           device_description(bench->device), settings->width, settings->height,
           settings->bins.count, bench->scene.splat.points.count, 1e3 * fast_seconds,
           1e3 * obvious_seconds, obvious_seconds / fast_seconds);
    return are_equal || fail(&bench->error, STATUS_BAD_SCENE, "their bins differ");
}

int main(int argc, char **argv)
{
    return bench_main(argc, argv, compare);
}
