#include "src/render/light_guide/surveyor.h"

#include "src/render/wavefront.h"

/* A survey has a path for each so many pixels of the whole film, within limits. */
enum { PIXELS_PER_PATH = 64, MIN_PATHS = 256, MAX_PATHS = 4096 };

/* The paths or probes in flight, for each path of a survey. */
enum { WAVE_FACTOR = 32 };

/* What a film or an integrator adds, and a survey has no use for. */
#define UNSURVEYED                                                                     \
    (FEATURE_TRANSIENT | FEATURE_PHOTONS | FEATURE_LAYERS | FEATURE_TRANSPARENT_FILM | \
     FEATURE_TRANSPARENT_GLASS)

static uint32_t film_pixels(const Scene *scene)
{
    return scene->film.width * scene->film.height;
}

Surveyor surveyor_begin(Device *device, WaveSet *waves, const Scene *scene, const SceneView *view)
{
    uint32_t paths = min_word(film_pixels(scene) / PIXELS_PER_PATH, MAX_PATHS);
    Surveyor surveyor = {device,
                         waves,
                         scene,
                         *view,
                         paths < MIN_PATHS ? MIN_PATHS : paths,
                         hash_word(~scene->path.seed)};
    surveyor.view.features &= ~(uint32_t)UNSURVEYED;
    WaveNeeds needs = {
        .paths = (uint64_t)WAVE_FACTOR * surveyor.paths,
        .accumulators = 2,
        .shadow_rays = 2,
        .features = surveyor.view.features,
        .sorted_kinds = scene->features & FEATURE_SORTING ? scene->shade_kinds : 0,
    };
    waves_prepare(waves, device, needs);
    return surveyor;
}

static void bind_waves(const Surveyor *surveyor, const LightGuide *guide, Survey survey,
                       Pixel *pixels)
{
    for (int i = 0; i < surveyor->waves->count; i++) {
        Wave *wave = &surveyor->waves->waves[i];
        wave->scene = surveyor->view;
        if (guide) {
            wave->scene.lights.guide = *guide;
            wave->scene.features |= FEATURE_LIGHT_GUIDE;
        }
        wave->settings = surveyor->scene->path;
        wave->settings.seed = surveyor->seed;
        wave->settings.max_bounces = min_word(wave->settings.max_bounces, SURVEY_BOUNCES);
        wave->settings.max_shadow_rays = 2;
        wave->settings.accumulators = 2;
        wave->pixels = pixels;
        wave->survey = survey;
    }
}

/* A Fibonacci lattice, which covers a film of any shape evenly. */
static Pixel *upload_pixels(const Surveyor *surveyor, uint32_t count)
{
    const FilmSettings *film = &surveyor->scene->film;
    Pixel *pixels = allocate(count, sizeof *pixels);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t golden_turn = i * 0x9E3779B9u + surveyor->seed;
        uint32_t column = (uint32_t)((uint64_t)golden_turn * film->width >> 32);
        uint32_t row = (uint32_t)((i + 0.5) / count * film->height);
        pixels[i].number = row * film->width + column;
    }
    Pixel *uploaded = device_upload(surveyor->device, pixels, count * sizeof *pixels);
    release(pixels);
    return uploaded;
}

static void trace_paths(const Surveyor *surveyor, const LightGuide *guide, Survey survey,
                        Batch work)
{
    Pixel *pixels = upload_pixels(surveyor, work.pixel_count);
    bind_waves(surveyor, guide, survey, pixels);
    for (int i = 0; (surveyor->view.features & FEATURE_VOLUMES) && i < surveyor->waves->count;
         i++) {
        device_run_pass(surveyor->device, PASS_LOCATE_CAMERA, &surveyor->waves->waves[i]);
    }
    trace_pixels(surveyor->device, surveyor->waves, work, PATHS_SURVEY);
    device_release(surveyor->device, pixels);
}

/* Releases the device's buffer. The copy is all zeros if the device has failed. */
static void *download(const Surveyor *surveyor, void *buffer, size_t count, size_t item_size)
{
    void *copy = allocate(count, item_size);
    device_copy(surveyor->device, copy, buffer, count * item_size);
    device_release(surveyor->device, buffer);
    return copy;
}

SurveyPoints survey_points(const Surveyor *surveyor, const LightGuide *guide)
{
    uint32_t pixels = min_word(surveyor->paths, film_pixels(surveyor->scene));
    Batch work = {0, pixels, 0, surveyor->paths / pixels};
    size_t room = (size_t)pixels * work.sample_count * SURVEY_BOUNCES;
    Survey survey = {.points = device_allocate(surveyor->device, room * sizeof(SurveyPoint))};
    device_zero(surveyor->device, survey.points, room * sizeof(SurveyPoint));
    trace_paths(surveyor, guide, survey, work);
    SurveyPoints points = {download(surveyor, survey.points, room, sizeof(SurveyPoint)), 0, room};
    for (size_t i = 0; i < room; i++) {
        if (points.items[i].is_set) {
            points.items[points.count++] = points.items[i];
        }
    }
    return points;
}

float *survey_radiance(const Surveyor *surveyor, const LightGuide *guide, uint32_t pixels,
                       uint32_t samples)
{
    size_t count = (size_t)pixels * samples;
    Survey survey = {.results = device_allocate(surveyor->device, count * sizeof(float))};
    trace_paths(surveyor, guide, survey, (Batch){0, pixels, 0, samples});
    return download(surveyor, survey.results, count, sizeof(float));
}

float *trace_probes(const Surveyor *surveyor, const LightGuide *guide, ProbeKind kind,
                    SurveyPoints *points, uint32_t probe_count)
{
    Device *device = surveyor->device;
    Survey survey = {device_upload(device, points->items, array_bytes(points)),
                     device_allocate(device, probe_count * sizeof(float)), (uint32_t)points->count,
                     kind};
    bind_waves(surveyor, guide, survey, NULL);
    trace_pixels(device, surveyor->waves, (Batch){0, probe_count, 0, 1}, PATHS_PROBE);
    if (kind == PROBE_RAYS) {
        device_copy(device, points->items, survey.points, array_bytes(points));
    }
    device_release(device, survey.points);
    return download(surveyor, survey.results, probe_count, sizeof(float));
}
