#include "src/render/renderer.h"

#include "src/base/memory.h"
#include "src/render/bin_unit.h"
#include "src/render/device_film.h"
#include "src/render/device_scene.h"
#include "src/render/integrators.h"

struct Renderer {
    Device *device;
    DeviceScene scene;
    DeviceFilm film;
    WaveSet waves;
    uint32_t samples;
    PhotonMap photon_map;
    PhotonSettings photons;
    SplatCloud cloud;
    uint32_t cloud_points;
};

Renderer *renderer_create(Device *device)
{
    Renderer *renderer = allocate(1, sizeof *renderer);
    renderer->device = device;
    return renderer;
}

static void release_integrator(Renderer *renderer)
{
    photon_map_release(renderer->device, &renderer->photon_map);
    device_release(renderer->device, renderer->cloud.points);
    renderer->photon_map = (PhotonMap){0};
    renderer->cloud = (SplatCloud){0};
}

void renderer_free(Renderer *renderer)
{
    if (renderer) {
        waves_free(&renderer->waves, renderer->device);
        release_integrator(renderer);
        device_scene_free(&renderer->scene, renderer->device);
        device_film_free(&renderer->film, renderer->device);
        free(renderer);
    }
}

static void load_photons(Renderer *renderer, const Scene *scene)
{
    Device *device = renderer->device;
    const PhotonPlan *plan = &scene->photons;
    size_t located = scene->features & FEATURE_VOLUMES ? scene->lights.count : 0;
    renderer->photons = (PhotonSettings){plan->count, plan->first_radius, plan->unit_power};
    renderer->photon_map = (PhotonMap){
        .source_chances = device_upload(device, plan->source_chances.items,
                                        plan->source_chances.count * sizeof(float)),
        .source_interiors = device_allocate(device, located * sizeof(Interior)),
        .placed_count = (uint32_t)scene->lights.count,
        .source_count = (uint32_t)plan->source_chances.count - 1,
        .per_unit_power = 1.0f / plan->unit_power,
        .target = plan->target,
    };
    photon_map_allocate(device, &renderer->photon_map, &renderer->photons, scene->path.max_bounces);
}

static void load_cloud(Renderer *renderer, const SplatPlan *plan)
{
    renderer->cloud = plan->cloud;
    renderer->cloud.points = device_upload(renderer->device, plan->points.items,
                                           plan->points.count * sizeof(SplatPoint));
    renderer->cloud_points = (uint32_t)plan->points.count;
    renderer->film.bins.per_unit = plan->per_unit;
}

static WaveNeeds needs_of(const Scene *scene, uint32_t pixels)
{
    const PathSettings *path = &scene->path;
    WaveNeeds needs = {.paths = (uint64_t)pixels * scene->film.samples, .lanes = path->lanes};
    uint32_t glassy_kinds = 1u << SHADE_GLASS | 1u << SHADE_PRINCIPLED;
    if (path->integrator == INTEGRATOR_WHITTED && (scene->shade_kinds & glassy_kinds)) {
        needs.stack_depth = path->max_bounces;
    } else if (path->integrator == INTEGRATOR_PHOTON) {
        needs.paths = pixels > scene->photons.count ? pixels : scene->photons.count;
    } else if (path->integrator == INTEGRATOR_SPLAT) {
        needs.paths = 1;
    }
    return needs;
}

/* Gives every wave the scene, these settings and this film, and starts its counts afresh. */
static void aim_waves(Renderer *renderer, const Scene *scene, const PathSettings *settings,
                      const DeviceFilm *film)
{
    waves_prepare(&renderer->waves, renderer->device, needs_of(scene, renderer->film.pixels));
    for (int i = 0; i < renderer->waves.count; i++) {
        Wave *wave = &renderer->waves.waves[i];
        wave->scene = renderer->scene.view;
        wave->settings = *settings;
        wave->sums = film->sums;
        wave->bins = film->bins;
        wave->photons = renderer->photon_map;
        wave->cloud = renderer->cloud;
        if ((scene->features & FEATURE_VOLUMES) && settings->integrator != INTEGRATOR_SPLAT) {
            device_run_pass(renderer->device, PASS_LOCATE_CAMERA, wave);
        }
    }
}

static void add_batch(Renderer *renderer, Batch work)
{
    Device *device = renderer->device;
    WaveSet *waves = &renderer->waves;
    switch (waves->waves->settings.integrator) {
    case INTEGRATOR_WHITTED:
        whitted_add_samples(device, waves, work);
        break;
    case INTEGRATOR_PHOTON:
        photon_add_samples(device, waves, &renderer->photons, work);
        break;
    case INTEGRATOR_SPLAT:
        splat_add_points(device, waves, (Batch){0, work.pixel_count, 0, renderer->cloud_points},
                         PASS_SPLAT);
        break;
    default:
        path_add_samples(device, waves, work);
        break;
    }
}

/* Fixed point needs to know how bright the picture is, so a thumbnail is rendered first. */
static bool choose_bin_unit(Renderer *renderer, const Scene *scene, Error *error)
{
    enum { SIDE = 32, SAMPLES = 8 };
    FilmSettings settings = {.width = SIDE, .height = SIDE};
    DeviceFilm thumbnail = {0};
    if (!device_film_clear(&thumbnail, renderer->device, &settings, false, error)) {
        return false;
    }
    PathSettings view = scene->path;
    Vec2 zoom = vec2((float)scene->film.width / SIDE, (float)scene->film.height / SIDE);
    view.width = SIDE;
    view.camera.center = vec2(view.camera.center.x / zoom.x, view.camera.center.y / zoom.y);
    view.camera.pixel_size =
        vec2(view.camera.pixel_size.x * zoom.x, view.camera.pixel_size.y * zoom.y);
    aim_waves(renderer, scene, &view, &thumbnail);
    add_batch(renderer, (Batch){0, SIDE * SIDE, 0, SAMPLES});

    Film copy = film_create(&settings);
    device_film_read(&thumbnail, renderer->device, &copy);
    double mean = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        mean += copy.sums[i] / (3 * SIDE * SIDE * SAMPLES);
    }
    renderer->film.bins.per_unit = bin_units_per_radiance(scene, mean);
    film_free(&copy);
    device_film_free(&thumbnail, renderer->device);
    return true;
}

bool renderer_load(Renderer *renderer, const Scene *scene, Error *error)
{
    bool splats = scene->path.integrator == INTEGRATOR_SPLAT;
    release_integrator(renderer);
    renderer->samples = 0;
    if (!device_film_clear(&renderer->film, renderer->device, &scene->film, splats, error)) {
        return false;
    }
    if (splats) {
        load_cloud(renderer, &scene->splat);
    } else {
        device_scene_load(&renderer->scene, renderer->device, scene);
    }
    if (scene->path.integrator == INTEGRATOR_PHOTON) {
        load_photons(renderer, scene);
    }
    if ((scene->features & FEATURE_TRANSIENT) && !choose_bin_unit(renderer, scene, error)) {
        return false;
    }
    aim_waves(renderer, scene, &scene->path, &renderer->film);
    if (renderer->photon_map.source_interiors) {
        device_run_pass(renderer->device, PASS_LOCATE_SOURCES, renderer->waves.waves);
    }
    return device_finish(renderer->device, error);
}

bool renderer_add_samples(Renderer *renderer, uint32_t first, uint32_t end, Error *error)
{
    add_batch(renderer, (Batch){0, renderer->film.pixels, first, end - first});
    renderer->samples += end - first;
    return device_finish(renderer->device, error);
}

bool renderer_read_film(Renderer *renderer, Film *film, Error *error)
{
    device_film_read(&renderer->film, renderer->device, film);
    film->samples = renderer->samples;
    return device_finish(renderer->device, error);
}

bool renderer_restore_film(Renderer *renderer, const Film *film, Error *error)
{
    device_film_write(&renderer->film, renderer->device, film);
    renderer->samples = film->samples;
    return device_finish(renderer->device, error);
}

bool renderer_has_converged(const Renderer *renderer)
{
    return renderer->film.pixels == 0;
}

uint32_t renderer_samples(const Renderer *renderer)
{
    return renderer->samples;
}

WaveSet *renderer_waves(Renderer *renderer)
{
    return &renderer->waves;
}

uint64_t renderer_rays(const Renderer *renderer)
{
    uint64_t total = 0;
    for (int i = 0; i < renderer->waves.count; i++) {
        uint64_t rays = 0;
        device_copy(renderer->device, &rays, &renderer->waves.waves[i].counts->rays, sizeof rays);
        total += rays;
    }
    return total;
}
