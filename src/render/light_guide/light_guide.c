/* The steps of learning a light guide. It stops at the first that shows a guide would not help. */
#include "src/render/light_guide/light_guide.h"

#include "kernels/light/guide.h"
#include "src/render/light_guide/clusters.h"
#include "src/render/light_guide/openings.h"
#include "src/render/light_guide/rates.h"
#include "src/render/light_guide/trial.h"

enum { MAX_DISTANT_LIGHTS = MAX_SOURCES - MAX_PORTALS - MAX_CLUSTERS - 1 };

/* The points of a cell that probe every source, and the probes for each path of the survey. */
enum { MIN_PROBE_POINTS = 12, PROBES_PER_PATH = 48 };

/* The brightest environment, or NONE. */
static uint32_t sky_of(const Scene *scene)
{
    const DistantLight *lights = scene->distant_lights.items;
    uint32_t sky = NONE;
    for (uint32_t i = 0; i < scene->distant_lights.count; i++) {
        bool is_brighter = sky == NONE || lights[i].weight > lights[sky].weight;
        sky = lights[i].kind != DISTANT_SUN && is_brighter ? i : sky;
    }
    return sky;
}

/* Of the finite shapes and the lamps. */
static Box subject_bounds(const Scene *scene)
{
    if (scene->light_tree.count == 0) {
        return scene->bounds;
    }
    const LightNode *root = &scene->light_tree.items[LIGHT_ROOT];
    return box_union(scene->bounds, box_between(sub(root->center, root->half_size),
                                                add(root->center, root->half_size)));
}

/* A subject that is framed from outside has no rooms to speak of, and datasets are made of such
 * views, which are too short to repay a survey. */
static bool is_framed_from_outside(const Scene *scene, const Camera *camera)
{
    Box bounds = subject_bounds(scene);
    if (box_is_empty(bounds)) {
        return false;
    }
    Vec3 offset = abs3(sub(camera->position, box_center(bounds)));
    Vec3 half_size = scale(box_size(bounds), 0.5f);
    float gap = length_any(max3(sub(offset, half_size), broadcast(0.0f)));
    float frame = maxf(camera->pixel_size.x * (float)scene->film.width,
                       camera->pixel_size.y * (float)scene->film.height);
    frame *= camera->projection == PROJECTION_ORTHOGRAPHIC ? 1.0f : length_any(offset);
    float radius = length_any(half_size);
    return gap > 0.5f * radius && frame > radius && camera->near < gap;
}

static bool has_several_lamps(const Scene *scene)
{
    const LightNode *tree = scene->light_tree.items;
    return scene->light_tree.count > 0 && tree[LIGHT_ROOT].child < LIGHT_LEAF &&
           tree[tree[LIGHT_ROOT].child].fixed_probability == 0.0f;
}

/* A shadow catcher is also lit as if nothing cast a shadow, and for that a guide would be wrong. */
bool may_need_guide(const Scene *scene, const Camera *camera)
{
    uint32_t integrator = scene->path.integrator;
    bool has_both_kinds = scene->light_tree.count > 0 && scene->distant_lights.count > 0;
    return (integrator == INTEGRATOR_PATH || integrator == INTEGRATOR_PHOTON) &&
           scene->path.max_bounces > 0 && !scene->film.has_catcher &&
           scene->distant_lights.count <= MAX_DISTANT_LIGHTS &&
           (sky_of(scene) != NONE || has_both_kinds || has_several_lamps(scene)) &&
           !is_framed_from_outside(scene, camera);
}

/* Fills in the portals and clusters. False if there is nothing to choose between. */
static bool find_sources(const Surveyor *surveyor, const CellTree *tree, LightGuide *guide)
{
    Portal portals[MAX_PORTALS];
    LightCluster clusters[MAX_CLUSTERS];
    guide->sky = sky_of(surveyor->scene);
    guide->first_portal = (uint32_t)surveyor->scene->distant_lights.count;
    guide->portal_count = guide->sky == NONE ? 0 : find_openings(surveyor, tree, portals);
    guide->cluster_count = cut_light_tree(surveyor->scene, &tree->points, clusters);
    guide->portals =
        device_upload(surveyor->device, portals, guide->portal_count * sizeof *portals);
    guide->clusters =
        device_upload(surveyor->device, clusters, guide->cluster_count * sizeof *clusters);
    return fallback_source(guide) > 1 && guide->portal_count + guide->cluster_count > 0;
}

/* `rows` of each cell's points probe every source. Gives the results, which the caller releases. */
static float *probe_sources(const Surveyor *surveyor, const CellTree *tree, LightGuide even,
                            ProbeKind kind, uint32_t rows)
{
    SurveyPoints points = {0};
    for (size_t i = 0; i < tree->cells.count; i++) {
        GuideCell cell = tree->cells.items[i];
        for (uint32_t row = 0; row < rows; row++) {
            array_push(&points,
                       tree->points.items[cell.first_point + row * cell.point_count / rows]);
        }
    }
    CellNode leaf = {0.0f, CELL_LEAF};
    uint32_t cdfs[MAX_SOURCES + 1];
    for (uint32_t i = 0; i <= MAX_SOURCES; i++) {
        cdfs[i] = i * (RATE_UNIT / MAX_SOURCES);
    }
    even.cells = device_upload(surveyor->device, &leaf, sizeof leaf);
    even.cdfs = device_upload(surveyor->device, cdfs, sizeof cdfs);
    float *results = trace_probes(surveyor, &even, kind, &points,
                                  (uint32_t)points.count * fallback_source(&even));
    device_release(surveyor->device, even.cells);
    device_release(surveyor->device, even.cdfs);
    array_free(&points);
    return results;
}

/* `results` are those of PROBE_SOURCES. NULL if no cell steers its paths. */
static const uint32_t *learn_steering(const Surveyor *surveyor, const CellTree *tree,
                                      const LightGuide *guide, float *results, uint32_t rows)
{
    size_t cells = tree->cells.count;
    size_t cell_probes = (size_t)rows * fallback_source(guide);
    size_t length = cell_cdf_length(guide);
    float *openings = probe_sources(surveyor, tree, *guide, PROBE_PORTALS, rows);
    uint32_t *cdfs = allocate(cells * length, sizeof *cdfs);
    bool is_used = false;
    for (size_t i = 0; i < cells; i++) {
        is_used |= learn_steering_rates(guide, results + i * cell_probes,
                                        openings + i * cell_probes, rows, cdfs + i * length);
    }
    const uint32_t *uploaded =
        is_used ? device_upload(surveyor->device, cdfs, cells * length * sizeof *cdfs) : NULL;
    release(cdfs);
    release(openings);
    return uploaded;
}

/* Fills in the cells and their cdfs. */
static void learn_rates(const Surveyor *surveyor, const CellTree *tree, LightGuide *guide)
{
    size_t cells = tree->cells.count;
    size_t sources = fallback_source(guide);
    size_t length = cell_cdf_length(guide);
    uint32_t affordable = (uint32_t)((size_t)PROBES_PER_PATH * surveyor->paths / (cells * sources));
    uint32_t rows =
        affordable < MIN_PROBE_POINTS ? MIN_PROBE_POINTS : min_word(affordable, MAX_PROBE_POINTS);
    float *results = probe_sources(surveyor, tree, *guide, PROBE_SOURCES, rows);
    /* Under `photon` a path ends at its first rough bounce, and photons bring that light in. */
    if (guide->portal_count > 0 && surveyor->scene->path.integrator == INTEGRATOR_PATH) {
        guide->steering_cdfs = learn_steering(surveyor, tree, guide, results, rows);
    }
    uint32_t *cdfs = allocate(cells * length, sizeof *cdfs);
    for (size_t i = 0; i < cells; i++) {
        learn_cell_rates(surveyor->scene, guide, results + i * rows * sources, rows,
                         cdfs + i * length);
    }
    guide->cells = device_upload(surveyor->device, tree->nodes.items, array_bytes(&tree->nodes));
    guide->cdfs = device_upload(surveyor->device, cdfs, cells * length * sizeof *cdfs);
    release(cdfs);
    release(results);
}

static void release_rates(const LightGuide *guide, Device *device)
{
    device_release(device, guide->cells);
    device_release(device, guide->cdfs);
    device_release(device, guide->steering_cdfs);
}

/* Steered paths get outdoors, where the first survey may have left no point, and need cells there.
 */
static void relearn_rates(const Surveyor *surveyor, LightGuide *guide)
{
    SurveyPoints points = survey_points(surveyor, guide);
    if (points.count == 0) {
        array_free(&points);
        return;
    }
    CellTree tree = cell_tree_build(points);
    release_rates(guide, surveyor->device);
    learn_rates(surveyor, &tree, guide);
    cell_tree_free(&tree);
}

static void release_guide(LightGuide *guide, Device *device)
{
    release_rates(guide, device);
    device_release(device, guide->portals);
    device_release(device, guide->clusters);
    *guide = (LightGuide){0};
}

static bool learn_light_guide(GuideLearner *learner, Device *device, const Scene *scene,
                              const SceneView *view)
{
    LightGuide *guide = &learner->guide;
    release_guide(guide, device);
    if (!may_need_guide(scene, &scene->path.camera) || device_has_failed(device)) {
        return false;
    }
    Surveyor surveyor = surveyor_begin(device, &learner->waves, scene, view);
    SurveyPoints points = survey_points(&surveyor, NULL);
    if (points.count == 0) {
        array_free(&points);
        return false;
    }
    CellTree tree = cell_tree_build(points);
    bool has_choice = find_sources(&surveyor, &tree, guide);
    if (has_choice) {
        learn_rates(&surveyor, &tree, guide);
    }
    cell_tree_free(&tree);
    if (guide->steering_cdfs) {
        relearn_rates(&surveyor, guide);
    }
    Verdict verdict = has_choice ? try_guide(&surveyor, guide) : VERDICT_UNGUIDED;
    if (verdict == VERDICT_UNSTEERED) {
        device_release(device, guide->steering_cdfs);
        guide->steering_cdfs = NULL;
    }
    return verdict != VERDICT_UNGUIDED;
}

bool add_light_guide(GuideLearner *learner, Device *device, Scene *scene, SceneView *view)
{
    if (!learn_light_guide(learner, device, scene, view)) {
        return false;
    }
    PathSettings *path = &scene->path;
    path->accumulators += path->accumulators / path->max_shadow_rays;
    path->max_shadow_rays++;
    scene->features |= FEATURE_LIGHT_GUIDE;
    view->features |= FEATURE_LIGHT_GUIDE;
    view->lights.guide = learner->guide;
    return true;
}

void guide_learner_free(GuideLearner *learner, Device *device)
{
    release_guide(&learner->guide, device);
    waves_free(&learner->waves, device);
}
