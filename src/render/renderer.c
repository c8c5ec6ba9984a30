#include "src/render/renderer.h"

#include "src/base/memory.h"
#include "src/render/bin_unit.h"
#include "src/render/device_film.h"
#include "src/render/device_scene.h"
#include "src/render/integrators/aovs.h"
#include "src/render/integrators/integrators.h"
#include "src/render/pixel_list.h"

struct Renderer {
    Device *device;
    DeviceScene scene;
    DeviceFilm film;
    WaveSet waves;
    uint32_t samples;
    uint32_t listed; /* pixels that take the next sample */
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

void renderer_set_budget(Renderer *renderer, size_t bytes)
{
    renderer->scene.budget = bytes;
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
        release(renderer);
    }
}

static void load_photons(Renderer *renderer, const Scene *scene)
{
    Device *device = renderer->device;
    const PhotonPlan *plan = &scene->photons;
    size_t located = scene->features & FEATURE_VOLUMES ? scene->lights.count : 0;
    renderer->photons = (PhotonSettings){plan->count, plan->first_radius, plan->unit_power};
    renderer->photon_map = (PhotonMap){
        .source_cdf =
            device_upload(device, plan->source_cdf.items, plan->source_cdf.count * sizeof(float)),
        .source_volume_stacks = device_allocate(device, located * sizeof(VolumeStack)),
        .placed_count = (uint32_t)scene->lights.count,
        .source_count = (uint32_t)plan->source_cdf.count - 1,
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

static WaveNeeds needs_of(const Scene *scene, const DeviceFilm *film)
{
    const PathSettings *path = &scene->path;
    uint32_t pixels = film_pixel_count(&scene->film);
    bool sorts = (scene->features & FEATURE_SORTING) && path->integrator != INTEGRATOR_WHITTED;
    WaveNeeds needs = {
        .paths = (uint64_t)pixels * scene->film.samples,
        .accumulators = has_records(&film->planes) && path->accumulators < AOV_ACCUMULATORS
                            ? AOV_ACCUMULATORS
                            : path->accumulators,
        .shadow_rays = path->max_shadow_rays,
        .features = scene->features,
        .sorted_kinds = sorts ? scene->shade_kinds : 0,
    };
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

/* Gives every wave the scene and the film, and starts its counts afresh. */
static void aim_waves(Renderer *renderer, const Scene *scene)
{
    waves_prepare(&renderer->waves, renderer->device, needs_of(scene, &renderer->film));
    device_film_attach(&renderer->film, &renderer->waves, &scene->path);
    for (int i = 0; i < renderer->waves.count; i++) {
        Wave *wave = &renderer->waves.waves[i];
        wave->scene = renderer->scene.view;
        wave->photons = renderer->photon_map;
        wave->cloud = renderer->cloud;
        if ((scene->features & FEATURE_VOLUMES) && scene->path.integrator != INTEGRATOR_SPLAT) {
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

bool renderer_load(Renderer *renderer, const Scene *scene, Error *error)
{
    Device *device = renderer->device;
    WaveSet *waves = &renderer->waves;
    bool splats = scene->path.integrator == INTEGRATOR_SPLAT;
    release_integrator(renderer);
    renderer->samples = 0;
    if (!device_film_clear(&renderer->film, device, &scene->film, splats, error)) {
        return false;
    }
    if (splats) {
        load_cloud(renderer, &scene->splat);
    } else {
        device_scene_load(&renderer->scene, device, scene);
    }
    if (scene->path.integrator == INTEGRATOR_PHOTON) {
        load_photons(renderer, scene);
    }
    if (scene->features & FEATURE_TRANSIENT) {
        aim_waves(renderer, scene);
        if (!choose_bin_unit(device, waves, scene, &renderer->film.bins.per_unit, error)) {
            return false;
        }
    }
    aim_waves(renderer, scene);
    if (renderer->photon_map.source_volume_stacks) {
        device_run_pass(device, PASS_LOCATE_SOURCES, waves->waves);
    }
    renderer->listed = list_pixels(device, waves);
    record_centers(device, waves, renderer->listed);
    return device_finish(device, error);
}

bool renderer_add_samples(Renderer *renderer, uint32_t first, uint32_t end, Error *error)
{
    while (first < end && !renderer_has_converged(renderer)) {
        uint32_t stop = min_word(end, next_measurement(&renderer->waves, first));
        Batch work = {0, renderer->listed, first, stop - first};
        add_batch(renderer, work);
        record_surfaces(renderer->device, &renderer->waves, work);
        renderer->listed = finish_samples(renderer->device, &renderer->waves, work);
        renderer->samples += work.sample_count;
        first = stop;
    }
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
    PathSettings settings = renderer->waves.waves->settings;
    device_film_attach(&renderer->film, &renderer->waves, &settings);
    renderer->samples = film->samples;
    renderer->listed = list_pixels(renderer->device, &renderer->waves);
    return device_finish(renderer->device, error);
}

bool renderer_has_converged(const Renderer *renderer)
{
    return renderer->listed == 0;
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
