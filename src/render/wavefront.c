#include "src/render/wavefront.h"

#include "src/render/bare_scene.h"

/* One thread accumulates all of a pixel's samples in a batch, so this bounds that pass's time. */
enum { MAX_BATCH_SAMPLES = 1 << 16 };

static const Pass generate_passes[] = {
    [PATHS_RADIANCE] = PASS_GENERATE,      [PATHS_WHITTED] = PASS_GENERATE,
    [PATHS_PHOTON] = PASS_EMIT_PHOTONS,    [PATHS_AOV] = PASS_GENERATE,
    [PATHS_CENTER] = PASS_GENERATE_CENTER, [PATHS_CAUGHT] = PASS_RESUME_CAUGHT,
    [PATHS_AIM] = PASS_GENERATE,           [PATHS_BEAM] = PASS_EMIT_BEAMS,
    [PATHS_SURVEY] = PASS_GENERATE,        [PATHS_PROBE] = PASS_GENERATE_PROBES,
};

bool may_cross_boundaries(const Wave *wave)
{
    return (wave->scene.features & FEATURE_VOLUMES) && wave->settings.has_blur;
}

static void start_paths(Device *device, const Wave *wave, PathKind kind)
{
    bool is_from_camera = kind != PATHS_PHOTON && kind != PATHS_BEAM && kind != PATHS_PROBE;
    device_run_pass(device, generate_passes[kind], wave);
    if (kind == PATHS_CAUGHT) {
        device_run_pass(device, PASS_LEAVE_OUT_FRESH, wave);
        return;
    }
    if (is_from_camera && may_cross_boundaries(wave)) {
        device_run_pass(device, PASS_RELOCATE, wave);
    }
    if (is_from_camera && wave->settings.camera.near > 0.0f) {
        device_run_pass(device, PASS_CLIP, wave);
    }
}

static void intersect_paths(Device *device, const Wave *wave)
{
    device_run_pass(device, PASS_INTERSECT, wave);
    if (wave->scene.motion.count > 0) {
        device_run_pass(device, PASS_INTERSECT_MOVING, wave);
    }
}

static void trace_shadows(Device *device, const Wave *wave)
{
    const SceneView *scene = &wave->scene;
    bool has_moving = scene->motion.count > 0;
    if (has_moving && (scene->features & FEATURE_TRANSMITTANCE) && !scene->motion.blocks_shadows) {
        device_run_pass(device, PASS_SHADOW_THROUGH_MOVING, wave);
        return;
    }
    if (has_moving) {
        device_run_pass(device, PASS_BLOCK_BY_MOVING, wave);
    }
    device_run_pass(device, PASS_SHADOW, wave);
}

static void swap_path_queues(Wave *wave)
{
    PathQueue spent = wave->paths;
    wave->paths = wave->survivors;
    wave->survivors = spent;
}

static void shade_by_kind(Device *device, const Wave *wave)
{
    if (wave->scene.features & FEATURE_SORTING) {
        device_run_pass(device, PASS_SORT, wave);
    }
    for (int shade = 0; shade < SHADE_KIND_COUNT; shade++) {
        if (wave->scene.shade_kinds >> shade & 1u) {
            device_run_pass(device, (Pass)(PASS_SHADE_DIFFUSE + shade), wave);
        }
    }
}

/* The shadow rays to the spots are traced at once, so they need no room or sums of their own. */
static void add_laser_light(Device *device, const Wave *wave, PathKind kind)
{
    if (kind == PATHS_PHOTON) {
        device_run_pass(device, PASS_ADVANCE_BEAMS, wave);
    } else if (kind == PATHS_RADIANCE || kind == PATHS_WHITTED) {
        device_run_pass(device, PASS_CONNECT_TO_SPOTS, wave);
        trace_shadows(device, wave);
        device_run_pass(device, PASS_EMPTY_SHADOWS, wave);
    }
}

static void run_manifold_stages(Device *device, Wave wave, bool is_distant)
{
    wave.manifold.is_distant = is_distant;
    device_run_pass(device, PASS_MANIFOLD_BEGIN, &wave);
    device_run_pass(device, PASS_MANIFOLD_AIM, &wave);
    for (uint32_t stage = MANIFOLD_STRAIGHT; stage < MANIFOLD_SHADE; stage++) {
        wave.manifold.stage = stage;
        device_run_pass(device, PASS_MANIFOLD_SOLVE, &wave);
    }
    device_run_pass(device, PASS_MANIFOLD_SHADE, &wave);
}

/* Distant and bounded lights are sampled apart, so that neither kind adds noise to the other. */
static void sample_through_glass(Device *device, const Wave *wave)
{
    if (!(wave->scene.features & FEATURE_MANIFOLDS)) {
        return;
    }
    if (wave->scene.glass.sharp_distant_weight > 0.0f) {
        run_manifold_stages(device, *wave, true);
    }
    if (wave->scene.glass.has_sharp_bounded) {
        run_manifold_stages(device, *wave, false);
    }
}

/* Every pass of a round, in order. The queues' lengths stay on the device, so the host learns a few
 * rounds late that the paths have ended; a pass over an empty queue does nothing. */
static void run_rounds(Device *device, Wave *wave, PathKind kind)
{
    bool starts_at_once = batch_path_count(wave) <= wave->capacity;
    device_begin_batch(device, wave);
    for (uint32_t round = 0;; round++) {
        device_run_pass(device, kind == PATHS_CAUGHT ? PASS_PLAN_CAUGHT : PASS_PLAN, wave);
        if (device_wave_has_drained(device, wave, round)) {
            break;
        }
        if (round == 0 || !starts_at_once) {
            start_paths(device, wave, kind);
        }
        intersect_paths(device, wave);
        if (wave->lasers.count > 0) {
            add_laser_light(device, wave, kind);
        }
        switch (kind) {
        case PATHS_RADIANCE:
        case PATHS_CAUGHT:
        case PATHS_SURVEY:
            shade_by_kind(device, wave);
            sample_through_glass(device, wave);
            trace_shadows(device, wave);
            break;
        case PATHS_WHITTED:
            /* Its rounds are short, so one kernel shades every kind of material. */
            device_run_pass(device, PASS_WHITTED, wave);
            trace_shadows(device, wave);
            break;
        case PATHS_PHOTON:
            device_run_pass(device, PASS_SCATTER_PHOTONS, wave);
            break;
        case PATHS_AOV:
            device_run_pass(device, PASS_RECORD_SURFACE, wave);
            break;
        case PATHS_CENTER:
            device_run_pass(device, PASS_RECORD_CENTER, wave);
            break;
        case PATHS_AIM:
            device_run_pass(device, PASS_RECORD_AIMS, wave);
            break;
        case PATHS_BEAM:
            device_run_pass(device, PASS_ADVANCE_BEAMS, wave);
            break;
        case PATHS_PROBE:
            device_run_pass(device, PASS_ADVANCE_PROBES, wave);
            break;
        }
        if (kind == PATHS_SURVEY && wave->survey.points) {
            device_run_pass(device, PASS_RECORD_SURVEY_POINTS, wave);
        }
        swap_path_queues(wave);
    }
}

/* The light on a catcher goes into no bin, and a resumed path is not caught again. Whitted's end at
 * their catcher, so they leave nothing to shade, and have no queues for it. */
static void light_catchers(Device *device, Wave wave)
{
    wave.scene.features &= ~(uint32_t)(FEATURE_TRANSIENT | FEATURE_SHADOW_CATCHER);
    if (wave.settings.integrator == INTEGRATOR_WHITTED) {
        wave.scene.shade_kinds = 0;
    }
    run_rounds(device, &wave, PATHS_CAUGHT);
    device_run_pass(device, PASS_RECORD_RECEIVED, &wave);
    bare_scene_apply(&wave.bare, &wave.scene);
    run_rounds(device, &wave, PATHS_CAUGHT);
    device_run_pass(device, PASS_RECORD_BARE, &wave);
    device_run_pass(device, PASS_ACCUMULATE_CATCHER, &wave);
}

/* A beam's random numbers must be independent of its camera path's, so it has another seed. */
static void trace_beams(Device *device, Wave wave)
{
    if (wave.lasers.has_confocal) {
        run_rounds(device, &wave, PATHS_AIM);
    }
    wave.settings.seed = hash_word(~wave.settings.seed);
    run_rounds(device, &wave, PATHS_BEAM);
}

static void trace_image_paths(Device *device, Wave *wave, PathKind kind)
{
    if (wave->lasers.count > 0) {
        trace_beams(device, *wave);
    }
    if (wave->caught.samples) {
        device_run_pass(device, PASS_CLEAR_CATCHER, wave);
    }
    run_rounds(device, wave, kind);
    if (wave->settings.clamp > 0.0f) {
        device_run_pass(device, PASS_CLAMP, wave);
    }
    device_run_pass(device, PASS_ACCUMULATE, wave);
    if (has_radiance_aovs(&wave->film)) {
        device_run_pass(device, PASS_ACCUMULATE_RADIANCE_AOVS, wave);
    }
    if (wave->film.catcher) {
        light_catchers(device, *wave);
    }
}

void trace_wave(Device *device, Wave *wave, PathKind kind)
{
    if (kind == PATHS_RADIANCE || kind == PATHS_WHITTED) {
        trace_image_paths(device, wave, kind);
        return;
    }
    run_rounds(device, wave, kind);
    if (kind == PATHS_AOV) {
        device_run_pass(device, PASS_ACCUMULATE_SURFACE_AOVS, wave);
    } else if (kind == PATHS_SURVEY && wave->survey.results) {
        device_run_pass(device, PASS_RECORD_SURVEY_RADIANCE, wave);
    }
}

/* A multiple of the number of waves, so that none is left to take the last batch alone. */
static uint32_t count_batches(const Device *device, const WaveSet *set, Batch work)
{
    uint32_t max_pixels = set->batch_paths / work.sample_count;
    uint32_t batches = (work.pixel_count + max_pixels - 1) / max_pixels;
    bool is_shared =
        batches > 1 || work.pixel_count * work.sample_count / 2 > device_tuning(device).wave_paths;
    uint32_t waves = is_shared ? (uint32_t)set->count : 1;
    return min_word((batches + waves - 1) / waves * waves, work.pixel_count);
}

static Batch nth_batch(Batch work, uint32_t n, uint32_t batches)
{
    uint32_t first = (uint32_t)((uint64_t)work.pixel_count * n / batches);
    uint32_t end = (uint32_t)((uint64_t)work.pixel_count * (n + 1) / batches);
    return (Batch){work.first_pixel + first, end - first, work.first_sample, work.sample_count};
}

/* No two waves have the same pixel at once, so they need no locks. */
static void share_pixels(Device *device, WaveSet *set, Batch work, PathKind kind)
{
    WaveTeam team = team_begin(device, set, count_batches(device, set, work));
#pragma omp parallel for num_threads(team.size)
    for (uint32_t member = 0; member < team.size; member++) {
        Wave wave = team_wave(&team, member);
        if (kind == PATHS_AOV) {
            wave.settings.accumulators = AOV_ACCUMULATORS;
        }
        wave.settings.uses_alpha_threshold = kind == PATHS_CENTER;
        for (uint32_t batch = 0; team_take_batch(&team, &batch);) {
            wave.batch = nth_batch(work, batch, team.batch_count);
            trace_wave(device, &wave, kind);
        }
    }
    team_end(device, &team);
}

void trace_pixels(Device *device, WaveSet *set, Batch work, PathKind kind)
{
    uint32_t max_samples = min_word(set->batch_paths, MAX_BATCH_SAMPLES);
    while (work.sample_count > 0) {
        Batch part = work;
        part.sample_count = min_word(work.sample_count, max_samples);
        share_pixels(device, set, part, kind);
        work.first_sample += part.sample_count;
        work.sample_count -= part.sample_count;
    }
}
