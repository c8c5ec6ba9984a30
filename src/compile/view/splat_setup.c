#include "src/compile/view/splat_setup.h"

/* The fixed-point value of the brightest point at the typical distance lies between half of this
 * and this. That keeps about a float's precision, and only about one addition in a thousand carries
 * out of the low 32 bits. */
#define BRIGHTEST_AMOUNT 4194304.0

static bool is_cloud(const BakedGeometry *geometry, const PrimitiveRun *run)
{
    PrimitiveVectors first = primitive_read(&geometry->primitives.items[run->first_primitive]);
    return run->first_color != NONE && tag_kind(first.tag) == PRIMITIVE_SPHERE;
}

static void add_cloud(Scene *scene, const BakedGeometry *geometry, const PrimitiveRun *run,
                      const Transform *to_world)
{
    const Camera *camera = &scene->path.camera;
    SplatPoint *points = array_extend(&scene->splat.points, run->primitive_count);
    for (uint32_t i = 0; i < run->primitive_count; i++) {
        Vec3 center = primitive_read(&geometry->primitives.items[run->first_primitive + i]).a;
        Double3 offset =
            double3_add(transform_point(to_world, widened(center)), widened(camera->position), -1);
        Vec3 seen = to_local(camera->axes, rounded(offset));
        points[i].position = vec4(vec3(seen.x, seen.y, square(seen.z)), 0.0f);
        points[i].color =
            vec4(max3(geometry->colors.items[run->first_color + i], broadcast(0.0f)), 0.0f);
    }
}

static const BakedGeometry *geometry_of_instance(const Scene *scene, size_t instance)
{
    return scene->geometries.items[scene->instances.items[instance].geometry];
}

static uint64_t count_points(const Scene *scene)
{
    uint64_t count = 0;
    for (size_t i = 0; i < scene->instances.count && count <= MAX_SPLAT_POINTS; i++) {
        const BakedGeometry *geometry = geometry_of_instance(scene, i);
        for (size_t j = 0; j < geometry->runs.count; j++) {
            const PrimitiveRun *run = &geometry->runs.items[j];
            count += is_cloud(geometry, run) ? run->primitive_count : 0;
        }
    }
    return count;
}

static bool add_clouds(Compiler *compiler, const Node *node)
{
    Scene *scene = compiler->scene;
    uint64_t count = count_points(scene);
    if (count == 0) {
        return fail_at(compiler, node, "splat draws only 'points', and the scene has none");
    }
    if (count > MAX_SPLAT_POINTS) {
        return fail_at(compiler, node, "the scene is past splat's limit of %d points",
                       MAX_SPLAT_POINTS);
    }
    array_reserve(&scene->splat.points, count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const BakedGeometry *geometry = geometry_of_instance(scene, i);
        for (size_t j = 0; j < geometry->runs.count; j++) {
            const PrimitiveRun *run = &geometry->runs.items[j];
            if (is_cloud(geometry, run)) {
                add_cloud(scene, geometry, run, &compiler->flat->instance_transforms.items[i]);
            }
        }
    }
    return true;
}

/* The geometric mean of each point's root mean square distance from the pixels. A few stray points
 * hardly move it, so they cannot push the rest out of the range of the sums. */
static double typical_distance(const Scene *scene)
{
    const Camera *camera = &scene->path.camera;
    double film = (double)(square(camera->center.x * camera->pixel_size.x) +
                           square(camera->center.y * camera->pixel_size.y));
    double sum = 0;
    for (size_t i = 0; i < scene->splat.points.count; i++) {
        Vec4 position = scene->splat.points.items[i].position;
        sum += log((double)(square(position.x) + square(position.y) + position.z) + film / 3);
    }
    return exp(0.5 * sum / (double)scene->splat.points.count);
}

/* The bins' unit is a power of two, so whole colours add up exactly. */
static void scale_colors(SplatSetup *setup, double typical_weight)
{
    float brightest = 1e-30f;
    setup->cloud.is_grey = true;
    for (size_t i = 0; i < setup->points.count; i++) {
        Vec3 color = xyz(setup->points.items[i].color);
        brightest = maxf(max_component(color), brightest);
        setup->cloud.is_grey &= min_component(color) == max_component(color);
    }
    double exponent = floor(log2(BRIGHTEST_AMOUNT / ((double)brightest * typical_weight)));
    setup->per_unit = (float)exp2(fmin(fmax(exponent, -126), 127));
    for (size_t i = 0; i < setup->points.count; i++) {
        Vec4 *color = &setup->points.items[i].color;
        *color = vec4(scale(xyz(*color), (float)((double)setup->per_unit * typical_weight)), 0.0f);
    }
}

bool set_up_splat(Compiler *compiler, const Node *node)
{
    Scene *scene = compiler->scene;
    if (scene->path.camera.projection != PROJECTION_ORTHOGRAPHIC) {
        return fail_at(compiler, node, "splat needs a camera with projection = \"orthographic\"");
    }
    const Node *camera = description_cameras(compiler->description).items[scene->first_view];
    if (node_number(camera, PROP_NEAR) > 0) {
        return fail_at_property(compiler, camera, PROP_NEAR,
                                "splat traces no rays, so its camera cannot have 'near'");
    }
    compiler->suits_one_position = true;
    if (!add_clouds(compiler, node)) {
        return false;
    }
    double falloff = node_number(node, PROP_FALLOFF);
    double distance = typical_distance(scene);
    scene->splat.cloud =
        (SplatCloud){.falloff = (float)falloff, .inv_typical_distance = (float)(1 / distance)};
    scale_colors(&scene->splat, pow(distance, -falloff));
    /* Nothing is random, so a second sample would only repeat the first. */
    scene->film.samples = 1;
    return true;
}
