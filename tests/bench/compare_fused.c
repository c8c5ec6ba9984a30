/* Times the path tracer's passes beside the same code fused into one kernel, and checks that they
 * make the same picture.
 *
 *     compare-fused SCENE [name=value ...] */
#include <string.h>

#include "src/base/clock.h"
#include "tests/bench/comparison.h"
#include "tests/bench/fused.h"

static void add_fused_samples(Bench *bench, FusedTracing tracing)
{
    const FilmSettings *settings = &bench->scene.film;
    WaveSet *set = renderer_waves(bench->renderer);
    Wave wave = set->waves[0];
    uint32_t pixels = settings->width * settings->height;
    uint32_t most_pixels = set->batch_paths / settings->samples;
    for (uint32_t first = 0; first < pixels; first += most_pixels) {
        wave.batch = (Batch){first, min_word(most_pixels, pixels - first), 0, settings->samples};
        fused_trace_batch(bench->device, &wave, tracing);
        device_run_pass(bench->device, PASS_ACCUMULATE, &wave);
    }
}

/* The better of two runs, in seconds. Without `tracing`, it runs the passes. */
static double time_render(Bench *bench, const FusedTracing *tracing, Film *film)
{
    double best = INFINITY;
    for (int run = 0; run < 2; run++) {
        renderer_load(bench->renderer, &bench->scene, &bench->error);
        double started = clock_seconds();
        if (tracing) {
            add_fused_samples(bench, *tracing);
        } else {
            renderer_add_samples(bench->renderer, 0, bench->scene.film.samples, &bench->error);
        }
        device_wait(bench->device);
        best = fmin(best, clock_seconds() - started);
    }
    renderer_read_film(bench->renderer, film, &bench->error);
    return best;
}

static bool compare_with(Bench *bench, FusedTracing tracing, const Film *wanted, double seconds)
{
    const FilmSettings *settings = &bench->scene.film;
    Film film = film_create(settings);
    double fused_seconds = time_render(bench, &tracing, &film);
    size_t bytes = 3 * sizeof(double) * settings->width * settings->height;
    bool are_equal = memcmp(film.sums, wanted->sums, bytes) == 0;
    film_free(&film);
    printf("%s: passes %.3f s; fused, with lanes testing %s, %.3f s; the passes take %.2f times as "
           "long\n",
           device_description(bench->device), seconds,
           tracing == LANES_TEST_ALONE ? "alone" : "together", fused_seconds,
           seconds / fused_seconds);
    return device_finish(bench->device, &bench->error) &&
           (are_equal || fail(&bench->error, STATUS_BAD_SCENE, "their pictures differ"));
}

static bool compare(Bench *bench)
{
    const Scene *scene = &bench->scene;
    if (strcmp(device_name(bench->device), "cpu") == 0) {
        return fail(&bench->error, STATUS_MACHINE, "the fused kernel needs a card");
    }
    if (scene->path.integrator != INTEGRATOR_PATH || (scene->features & ~FUSED_FEATURES)) {
        return fail(&bench->error, STATUS_BAD_SCENE, "the scene must be of diffuse triangles");
    }
    Film wanted = film_create(&scene->film);
    double seconds = time_render(bench, NULL, &wanted);
    bool succeeded = compare_with(bench, LANES_TEST_TOGETHER, &wanted, seconds) &&
                     compare_with(bench, LANES_TEST_ALONE, &wanted, seconds);
    film_free(&wanted);
    return succeeded;
}

int main(int argc, char **argv)
{
    return bench_main(argc, argv, compare);
}
