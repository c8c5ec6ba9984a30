#include "src/compile/view/photon_setup.h"

#include "kernels/medium/distance.h"
#include "src/base/memory.h"
#include "src/compile/lights/lasers.h"
#include "src/compile/view/foreground.h"

/* An infinite plane is lit out to this many times the target's radius. */
#define FLOOR_REACH 1000.0f

/* About this many photons land within the first radius in a closed room. */
#define PHOTONS_PER_GATHER 20.0

static float distance_to_plane(const Scene *scene, PrimitiveVectors plane)
{
    Vec3 offset = sub(scene->path.camera.position, plane.a);
    return fabsf(dot(offset, normalize_any(cross(plane.b, plane.c))));
}

/* The camera's distance from the farthest infinite plane, or -1 if there is none. */
static float distance_to_planes(const Scene *scene)
{
    const BakedGeometry *world = scene->geometries.items[0];
    float distance = -1.0f;
    for (size_t i = 0; i < world->runs.count; i++) {
        const PrimitiveRun *run = &world->runs.items[i];
        if (is_plane_run(world, run)) {
            PrimitiveVectors p = primitive_read(&world->primitives.items[run->first_primitive]);
            distance = maxf(distance_to_plane(scene, p), distance);
        }
    }
    const FlatMotion *motion = scene->motion;
    for (size_t i = motion->first_plane; i < motion->movements.count; i++) {
        const Instance *instance = &scene->instances.items[motion->movements.items[i].instance];
        PrimitiveVectors p =
            primitive_read(scene->geometries.items[instance->geometry]->primitives.items);
        Matrix m = instance->to_world;
        p = (PrimitiveVectors){map_point(m, p.a), map_vector(m, p.b), map_vector(m, p.c), p.tag};
        distance = maxf(distance_to_plane(scene, p), distance);
    }
    return distance;
}

static PhotonTarget choose_target(Compiler *compiler)
{
    const Scene *scene = compiler->scene;
    float to_planes = distance_to_planes(scene);
    Box subject = foreground_bounds(compiler);
    /* In a scene of infinite planes alone, the target is a box around the camera. */
    if (box_is_empty(subject)) {
        Vec3 position = scene->path.camera.position;
        compiler->suits_one_position = true;
        subject =
            box_padded(box_between(position, position), to_planes > 0.0f ? 2.0f * to_planes : 1.0f);
    }
    Box all = box_union(subject, scene->instance_bounds.items[WORLD_INSTANCE]);
    PhotonTarget target = {.center = box_center(subject),
                           .radius = 0.5f * length(box_size(subject))};
    target.clear_distance =
        1.01f * length(max3(sub(all.high, target.center), sub(target.center, all.low)));
    target.reach =
        maxf(target.clear_distance, to_planes >= 0.0f ? FLOOR_REACH * target.radius : 0.0f);
    return target;
}

static double profiled_power(const Scene *scene, const PointLight *light)
{
    const LightProfile *profile = &scene->light_profiles.items[light->profile];
    return (double)average(light->intensity) * (double)profile->solid_angle;
}

static double placed_power(const Scene *scene, const Light *light)
{
    if (light->node == NONE) {
        return 0;
    }
    if (light->kind == LIGHT_POINT && scene->point_lights.items[light->index].profile != NONE) {
        return profiled_power(scene, &scene->point_lights.items[light->index]);
    }
    const LightNode *leaf = &scene->light_tree.items[light->node];
    float spread = leaf->cos_spread > -1.0f ? 1.0f - square(leaf->cos_beam) : 4.0f;
    return M_PI * (double)(leaf->intensity * spread);
}

/* The power that a distant light sends into the target. It is 0 if the camera's medium, which fills
 * all space, absorbs it. */
static double distant_power(const Scene *scene, const DistantLight *light)
{
    float irradiance = light->kind == DISTANT_SUN   ? average(light->color)
                       : light->kind == DISTANT_SKY ? 4.0f * PI * average(light->color)
                                                    : 4.0f * light->weight;
    bool arrives = is_vacuum(&scene->volumes.items[NO_VOLUME].medium);
    return arrives ? M_PI * (double)(square(scene->photons.target.radius) * irradiance) : 0;
}

/* Photon flux is accumulated in fixed point, in units of this power over the photon count. With
 * both placed and distant lights it is twice their geometric mean, so that both stay in range. */
static double power_between(double placed, double distant)
{
    return placed > 0 && distant > 0 ? 2 * sqrt(placed * distant) : placed + distant;
}

typedef struct {
    ARRAY(float) cdf;
    float unit_power;
} PhotonSources;

/* The sources are the bounded lights, the distant ones, and then the lasers as one. */
static bool is_distant_source(const Scene *scene, size_t source)
{
    return source >= scene->lights.count &&
           source < scene->lights.count + scene->distant_lights.count;
}

static double source_power(const Scene *scene, size_t source)
{
    size_t bounded = scene->lights.count;
    if (is_distant_source(scene, source)) {
        return distant_power(scene, &scene->distant_lights.items[source - bounded]);
    }
    return source < bounded ? placed_power(scene, &scene->lights.items[source])
                            : laser_power(scene);
}

/* A sky can dwarf a lamp in power and still matter less, so where there are both kinds, neither
 * gets less than a tenth of the photons. */
static void build_source_cdf(const Scene *scene, PhotonSources *sources)
{
    size_t count = scene->lights.count + scene->distant_lights.count + 1;
    double *powers = allocate(count, sizeof *powers);
    double totals[2] = {0};
    for (size_t i = 0; i < count; i++) {
        powers[i] = source_power(scene, i);
        totals[is_distant_source(scene, i)] += powers[i];
    }
    double total = totals[0] + totals[1];
    double placed_share =
        totals[0] > 0 && totals[1] > 0 ? fmin(fmax(totals[0] / total, 0.1), 0.9) : totals[0] > 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        array_push(&sources->cdf, (float)sum);
        bool is_distant = is_distant_source(scene, i);
        double share = is_distant ? 1 - placed_share : placed_share;
        sum += powers[i] > 0 ? powers[i] / totals[is_distant] * share : 0;
    }
    for (size_t i = count; i-- > 0 && powers[i] == 0;) {
        sources->cdf.items[i] = 1.0f;
    }
    array_push(&sources->cdf, 1.0f);
    sources->unit_power = (float)power_between(totals[0], totals[1]);
    release(powers);
}

static void photon_sources_free(void *value)
{
    PhotonSources *sources = value;
    array_free(&sources->cdf);
    release(sources);
}

static const StoreKind PHOTON_SOURCES = {photon_sources_free};

static void attach_source_cdf(Scene *scene, Store *store)
{
    uint64_t key = scene->lights_key;
    for (size_t i = 0; i < scene->point_lights.count; i++) {
        const PointLight *light = &scene->point_lights.items[i];
        double power = light->profile == NONE ? 0 : profiled_power(scene, light);
        key = hash_bytes(key, &power, sizeof power);
    }
    for (size_t i = 0; i <= scene->distant_lights.count; i++) {
        double power = source_power(scene, scene->lights.count + i);
        key = hash_bytes(key, &power, sizeof power);
    }
    PhotonSources *sources = store_find(store, &PHOTON_SOURCES, key);
    if (!sources) {
        sources = allocate(1, sizeof *sources);
        build_source_cdf(scene, sources);
        store_add(store, &PHOTON_SOURCES, key, sources, array_capacity_bytes(&sources->cdf));
    }
    scene->photons.source_cdf = (SceneBuffer){key, sources->cdf.items, array_bytes(&sources->cdf)};
    scene->photons.unit_power = sources->unit_power;
}

void set_up_photons(Compiler *compiler, const Node *node)
{
    Scene *scene = compiler->scene;
    PhotonSetup *setup = &scene->photons;
    setup->count = (uint64_t)node_integer(node, PROP_PHOTONS);
    setup->target = choose_target(compiler);
    double share_of_target = fmin(sqrt(PHOTONS_PER_GATHER / (double)setup->count), 0.05);
    setup->first_radius = node_is_set(node, PROP_RADIUS)
                              ? (float)node_number(node, PROP_RADIUS)
                              : (float)share_of_target * setup->target.radius;
    attach_source_cdf(scene, &compiler->cache->store);
    /* With no light or no bounce there are no photons, and the camera paths do it all. */
    if (setup->unit_power > 0.0f && scene->path.max_bounces > 0) {
        scene->features |= FEATURE_PHOTONS;
        scene->path.max_shadow_rays = 2;
    } else {
        scene->path.integrator = INTEGRATOR_PATH;
    }
}
