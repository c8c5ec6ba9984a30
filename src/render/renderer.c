#include "src/render/renderer.h"

#include "src/base/memory.h"
#include "src/render/bare_scene.h"
#include "src/render/bin_unit.h"
#include "src/render/device_film.h"
#include "src/render/device_scene.h"
#include "src/render/integrators/aovs.h"
#include "src/render/integrators/integrators.h"
#include "src/render/light_guide/light_guide.h"
#include "src/render/pixel_list.h"
#include "src/render/views.h"
#include "src/render/wavefront.h"

struct Renderer {
    Device *device;
    DeviceScene scene;
    DeviceFilm film;
    WaveSet waves;
    uint32_t samples;
    uint32_t listed; /* pixels that take the next sample */
    PhotonMap photon_map;
    PhotonSettings photons;
    Lasers lasers;
    SplatCloud cloud;
    uint32_t cloud_points;
    BareScene bare;
    Views views;
    GuideLearner learner;
    size_t checked_bytes; /* in use and idle, when the waves were last found to have room */
    size_t checked_idle_bytes;
};

Renderer *renderer_create(Device *device)
{
    Renderer *renderer = allocate(1, sizeof *renderer);
    renderer->device = device;
    renderer->scene.budget = store_default_budget();
    return renderer;
}

void renderer_set_budget(Renderer *renderer, size_t bytes)
{
    renderer->scene.budget = bytes;
    store_trim(&renderer->scene.store, bytes);
}

void renderer_begin_job(Renderer *renderer)
{
    store_begin_job(&renderer->scene.store);
}

static void release_integrator(Renderer *renderer)
{
    renderer->photon_map.source_cdf = NULL; /* it belongs to the device's scene */
    photon_map_release(renderer->device, &renderer->photon_map);
    device_release(renderer->device, renderer->cloud.points);
    device_release(renderer->device, renderer->lasers.items);
    device_release(renderer->device, renderer->lasers.cdf);
    renderer->lasers = (Lasers){0};
    renderer->photon_map = (PhotonMap){0};
    renderer->cloud = (SplatCloud){0};
    bare_scene_free(&renderer->bare, renderer->device);
    views_free(&renderer->views, renderer->device);
}

void renderer_free(Renderer *renderer)
{
    if (renderer) {
        waves_free(&renderer->waves, renderer->device);
        guide_learner_free(&renderer->learner, renderer->device);
        release_integrator(renderer);
        device_scene_free(&renderer->scene, renderer->device);
        device_film_free(&renderer->film, renderer->device);
        release(renderer);
    }
}

static void load_photons(Renderer *renderer, const Scene *scene)
{
    Device *device = renderer->device;
    const PhotonSetup *setup = &scene->photons;
    size_t located = scene->features & FEATURE_VOLUMES ? scene->lights.count : 0;
    renderer->photons = (PhotonSettings){setup->count, setup->first_radius, setup->unit_power};
    renderer->photon_map = (PhotonMap){
        .source_cdf = renderer->scene.photon_source_cdf,
        .source_volume_stacks = device_allocate(device, located * sizeof(VolumeStack)),
        .bounded_count = (uint32_t)scene->lights.count,
        .source_count = (uint32_t)(setup->source_cdf.bytes / sizeof(float)) - 1,
        .inv_unit_power = 1.0f / setup->unit_power,
        .target = setup->target,
    };
    photon_map_allocate(device, &renderer->photon_map, &renderer->photons, scene->path.max_bounces);
}

static void load_lasers(Renderer *renderer, const Scene *scene)
{
    Device *device = renderer->device;
    Lasers *lasers = &renderer->lasers;
    const LightKeys *keys = &scene->light_keys;
    lasers->items =
        device_upload(device, keys->segments > 0 ? keys->lasers.items : scene->lasers.items,
                      (keys->segments + 1) * array_bytes(&scene->lasers));
    lasers->cdf = device_upload(device, scene->laser_cdf.items, array_bytes(&scene->laser_cdf));
    lasers->count = (uint32_t)scene->lasers.count;
    for (size_t i = 0; i < scene->lasers.count; i++) {
        lasers->has_confocal |= scene->lasers.items[i].is_confocal;
    }
}

static void load_cloud(Renderer *renderer, const SplatSetup *setup)
{
    renderer->cloud = setup->cloud;
    renderer->cloud.points = device_upload(renderer->device, setup->points.items,
                                           setup->points.count * sizeof(SplatPoint));
    renderer->cloud_points = (uint32_t)setup->points.count;
    renderer->film.bins.per_unit = setup->per_unit;
}

/* Where no grid could part the items, a ray may test a whole long list. Smaller waves then keep
 * each launch short; but a card is left partly idle by less than a sixteenth of the usual. */
static uint32_t slowness_of(const Renderer *renderer)
{
    enum { LONG_LIST = 4096, MOST_SLOWNESS = 16 };
    return min_word(renderer->scene.grids.sizes.longest_list / LONG_LIST, MOST_SLOWNESS);
}

static WaveNeeds needs_of(const Scene *scene, const DeviceFilm *film)
{
    const PathSettings *path = &scene->path;
    uint32_t pixels = film_pixel_count(&scene->film);
    bool sorts = (scene->features & FEATURE_SORTING) && path->integrator != INTEGRATOR_WHITTED;
    WaveNeeds needs = {
        .paths = (uint64_t)pixels * scene->film.samples,
        .accumulators = has_surface_aovs(&film->planes) && path->accumulators < AOV_ACCUMULATORS
                            ? AOV_ACCUMULATORS
                            : path->accumulators,
        .shadow_rays = path->max_shadow_rays,
        .features = scene->features,
        .sorted_kinds = sorts ? scene->shade_kinds : 0,
        .has_lasers = scene->lasers.count > 0,
    };
    uint32_t glassy_kinds = 1u << SHADE_GLASS | 1u << SHADE_PRINCIPLED | 1u << SHADE_EXTENDED;
    if (path->integrator == INTEGRATOR_WHITTED && (scene->shade_kinds & glassy_kinds)) {
        needs.stack_depth = stack_depth(path->max_bounces, scene->features);
    } else if (path->integrator == INTEGRATOR_PHOTON) {
        needs.paths = pixels > scene->photons.count ? pixels : scene->photons.count;
    } else if (path->integrator == INTEGRATOR_SPLAT) {
        needs.paths = 1;
    }
    return needs;
}

/* Waves are halved until they fit in three quarters of the free memory. If that has happened, less
 * than twice their size is left; and they are part of what is held outside the store. Asking a card
 * what is free takes time, so it is only asked when something has changed. */
static bool idle_residents_may_cramp_waves(Renderer *renderer)
{
    const Store *store = &renderer->scene.store;
    size_t in_use = device_bytes_in_use(renderer->device);
    bool has_changed =
        in_use != renderer->checked_bytes || store->idle_bytes != renderer->checked_idle_bytes;
    renderer->checked_bytes = in_use;
    renderer->checked_idle_bytes = store->idle_bytes;
    return store->idle_bytes > 0 && has_changed &&
           device_free_bytes(renderer->device) / 2 < in_use - renderer->scene.resident_bytes;
}

static void prepare_waves(Renderer *renderer, const Scene *scene)
{
    WaveNeeds needs = needs_of(scene, &renderer->film);
    needs.slowness = slowness_of(renderer);
    waves_prepare(&renderer->waves, renderer->device, needs);
    if (idle_residents_may_cramp_waves(renderer)) {
        store_trim(&renderer->scene.store, 0);
        waves_free(&renderer->waves, renderer->device);
        waves_prepare(&renderer->waves, renderer->device, needs);
    }
}

/* Gives every wave the scene and the film, and starts its counts afresh. */
static void bind_waves(Renderer *renderer, const Scene *scene)
{
    prepare_waves(renderer, scene);
    device_film_attach(&renderer->film, &renderer->waves, &scene->path);
    for (int i = 0; i < renderer->waves.count; i++) {
        Wave *wave = &renderer->waves.waves[i];
        wave->scene = renderer->scene.view;
        wave->photons = renderer->photon_map;
        wave->lasers = renderer->lasers;
        wave->cloud = renderer->cloud;
        wave->bare = renderer->bare;
        wave->views = renderer->views;
        if ((scene->features & FEATURE_VOLUMES) && scene->path.integrator != INTEGRATOR_SPLAT) {
            device_run_pass(renderer->device, PASS_LOCATE_CAMERA, wave);
            if (may_cross_boundaries(wave)) {
                device_run_pass(renderer->device, PASS_WATCH_CAMERA, wave);
            }
        }
    }
    if ((scene->features & FEATURE_VOLUMES) && renderer->lasers.count > 0) {
        device_run_pass(renderer->device, PASS_LOCATE_LASERS, renderer->waves.waves);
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

static bool try_load(Renderer *renderer, const Scene *scene, Error *error)
{
    Device *device = renderer->device;
    WaveSet *waves = &renderer->waves;
    bool splats = scene->path.integrator == INTEGRATOR_SPLAT;
    release_integrator(renderer);
    renderer->samples = 0;
    device_scene_retain(&renderer->scene, device, scene);
    if (!device_film_clear(&renderer->film, device, &scene->film, splats, error)) {
        return false;
    }
    if (splats) {
        load_cloud(renderer, &scene->splat);
    } else {
        device_scene_load(&renderer->scene, device, scene);
    }
    Scene guided = *scene;
    if (add_light_guide(&renderer->learner, device, &guided, &renderer->scene.view)) {
        scene = &guided;
    }
    renderer->views = views_load(device, scene);
    if (scene->lasers.count > 0) {
        load_lasers(renderer, scene);
    }
    if (scene->film.has_catcher) {
        renderer->bare = bare_scene_load(device, scene);
    }
    if (scene->path.integrator == INTEGRATOR_PHOTON) {
        load_photons(renderer, scene);
    }
    if (scene->features & FEATURE_TRANSIENT) {
        bind_waves(renderer, scene);
        if (!choose_bin_unit(device, waves, scene, &renderer->film.bins.per_unit, error)) {
            return false;
        }
    }
    bind_waves(renderer, scene);
    if (renderer->photon_map.source_volume_stacks) {
        device_run_pass(device, PASS_LOCATE_SOURCES, waves->waves);
    }
    renderer->listed = list_pixels(device, waves);
    record_centers(device, waves, renderer->listed);
    return device_finish(device, error);
}

/* Releases all but the residents that the scene uses, which are complete even after a failure.
 * False if the device is lost. */
static bool recover(Renderer *renderer)
{
    waves_free(&renderer->waves, renderer->device);
    guide_learner_free(&renderer->learner, renderer->device);
    release_integrator(renderer);
    device_film_free(&renderer->film, renderer->device);
    store_trim(&renderer->scene.store, 0);
    return device_recover(renderer->device);
}

bool renderer_load(Renderer *renderer, const Scene *scene, Error *error)
{
    if (device_has_failed(renderer->device)) {
        recover(renderer);
    }
    /* Then an earlier scene's residents or waves may be all that stands in the way. */
    bool holds_memory = device_bytes_in_use(renderer->device) > 0;
    Error failure = {0};
    bool is_loaded = try_load(renderer, scene, &failure);
    if (!is_loaded && holds_memory && recover(renderer)) {
        is_loaded = try_load(renderer, scene, &failure);
    }
    if (!is_loaded) {
        *error = failure;
        store_begin_scene(&renderer->scene.store);
        recover(renderer);
    }
    return is_loaded;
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

Developer renderer_developer(Renderer *renderer, const FilmSettings *settings)
{
    return developer_begin(renderer->device, &renderer->film, settings, renderer->samples);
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

uint64_t renderer_paths_per_sample(const Renderer *renderer)
{
    return renderer->listed + (renderer->photon_map.source_cdf ? renderer->photons.count : 0);
}

uint32_t renderer_samples(const Renderer *renderer)
{
    return renderer->samples;
}

const Store *renderer_store(const Renderer *renderer)
{
    return &renderer->scene.store;
}

WaveSet *renderer_waves(Renderer *renderer)
{
    return &renderer->waves;
}

uint64_t renderer_rays(const Renderer *renderer)
{
    return waves_rays(&renderer->waves, renderer->device);
}

TraceStats renderer_trace_stats(const Renderer *renderer)
{
    TraceCounts total = {0};
    for (int i = 0; i < renderer->waves.count; i++) {
        TraceCounts counts = {0};
        device_copy(renderer->device, &counts, &renderer->waves.waves[i].counts->traced,
                    sizeof counts);
        total.rays += counts.rays;
        total.visits += counts.visits;
        total.steps += counts.steps;
        total.tests += counts.tests;
    }
    if (total.rays == 0) {
        return (TraceStats){0};
    }
    const SceneGrids *grids = &renderer->scene.grids;
    const SceneView *view = &renderer->scene.view;
    double listed_loose =
        view->loose_boxes.first - view->plane_tree.plane_count + view->loose_boxes.box_count;
    double rays = (double)total.rays;
    return (TraceStats){.grids = grids->sizes.grids,
                        .opened_instances = grids->opened_instances,
                        .longest_list = grids->sizes.longest_list,
                        .cells = grids->sizes.cells,
                        .references = grids->sizes.references,
                        .visits = (double)total.visits / rays,
                        .steps = (double)total.steps / rays,
                        .tests = (double)total.tests / rays + listed_loose};
}
