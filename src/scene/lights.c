#include "src/scene/lights.h"

#include "src/scene/bake.h"
#include "src/scene/light_tree.h"

typedef ARRAY(LightBounds) BoundsList;

/* Below this angular radius, in radians, floats cannot tell a sun's disc from a point. */
#define SHARP_SUN 1e-5

/* Scattered rays find an even sky as well as light samples do, so its claim on them is small. */
#define EVEN_SKY_CLAIM 0.25f

static Box all_normals(void)
{
    return box_between(splat(-1.0f), splat(1.0f));
}

static void add_light(Scene *scene, BoundsList *list, Light light, LightBounds bounds)
{
    bounds.light = (uint32_t)scene->lights.count;
    bounds.intensity = minf(bounds.intensity, 1e37f);
    light.node = NONE;
    array_push(&scene->lights, light);
    if (bounds.intensity > 0.0f) {
        array_push(list, bounds);
    }
}

static LightBounds sphere_bounds(PrimitiveVectors p, const Transform *to_world, float radiance)
{
    double radius = (double)p.b.x * cbrt(fabs(transform_determinant(to_world)));
    return (LightBounds){transform_box(to_world, primitive_bounds(p)), all_normals(),
                         radiance * (float)(M_PI * radius * radius), NONE};
}

static LightBounds triangle_bounds(PrimitiveVectors p, const Transform *to_world, float radiance,
                                   bool is_mirrored)
{
    Vec3 a = rounded(transform_point(to_world, widened(p.a)));
    Vec3 b = rounded(transform_point(to_world, widened(p.b)));
    Vec3 c = rounded(transform_point(to_world, widened(p.c)));
    Double3 across = transform_normal(to_world, widened(cross(sub(p.b, p.a), sub(p.c, p.a))));
    Vec3 normal = scale(rounded(double3_normalize(across)), is_mirrored ? -1.0f : 1.0f);
    return (LightBounds){box_between(min3(a, min3(b, c)), max3(a, max3(b, c))),
                         box_between(normal, normal),
                         radiance * (float)(0.5 * double3_length(across)), NONE};
}

static void add_surface_lights(Compiler *compiler, BoundsList *list, uint32_t instance,
                               const Surface *surface, const PrimitiveRun *run)
{
    Scene *scene = compiler->scene;
    const BakedGeometry *geometry =
        scene->geometries.items[scene->instances.items[instance].geometry];
    const Transform *to_world = &compiler->instance_transforms.items[instance];
    float radiance = average(surface->emission);
    for (uint32_t i = 0; i < run->primitive_count; i++) {
        Light light = {LIGHT_SURFACE, instance, run->first_primitive + i, NONE};
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[light.index]);
        add_light(scene, list, light,
                  tag_kind(p.tag) == PRIMITIVE_SPHERE
                      ? sphere_bounds(p, to_world, radiance)
                      : triangle_bounds(p, to_world, radiance, run->is_mirrored));
    }
}

/* The number of lights in each instance that has these surfaces; most share theirs with many. */
static uint32_t count_lights(const Scene *scene, const Instance *instance, Map *known)
{
    uint32_t count = 0;
    if (!map_find(known, &instance->first_surface, sizeof(uint32_t), &count)) {
        const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
        for (size_t i = 0; i < geometry->runs.count; i++) {
            bool emits = scene->surfaces.items[instance->first_surface + i].first_light != NONE;
            count += emits ? geometry->runs.items[i].primitive_count : 0;
        }
        map_put(known, &instance->first_surface, sizeof(uint32_t), count);
    }
    return count;
}

/* Sets each instance's first light, and gives the total. */
static uint64_t number_lights(Scene *scene)
{
    Map known = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        scene->instances.items[i].first_light = (uint32_t)total;
        total += count_lights(scene, &scene->instances.items[i], &known);
    }
    map_free(&known);
    return total;
}

static bool add_emitters(Compiler *compiler, BoundsList *list)
{
    Scene *scene = compiler->scene;
    uint64_t total = number_lights(scene);
    if (total > MAX_EMITTERS) {
        return document_error(compiler->document, compiler->error, (Place){0},
                              "%.0f primitives emit light, which is past the limit of %d",
                              (double)total, MAX_EMITTERS);
    }
    for (uint32_t i = 0; i < scene->instances.count; i++) {
        const Instance *instance = &scene->instances.items[i];
        const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
        uint64_t end = i + 1 < scene->instances.count ? instance[1].first_light : total;
        for (size_t run = 0; scene->lights.count < end; run++) {
            const Surface *surface = &scene->surfaces.items[instance->first_surface + run];
            if (surface->first_light != NONE) {
                add_surface_lights(compiler, list, i, surface, &geometry->runs.items[run]);
            }
        }
    }
    return true;
}

static bool add_point_light(Compiler *compiler, BoundsList *list, const Part *part)
{
    Scene *scene = compiler->scene;
    Double3 position = node_double3(part->node, PROP_POSITION);
    PointLight point = {rounded(transform_point(&part->context.transform, position)),
                        node_vec3(part->node, PROP_INTENSITY)};
    Light light = {LIGHT_POINT, WORLD_INSTANCE, (uint32_t)scene->point_lights.count, NONE};
    LightBounds bounds = {box_between(point.position, point.position), all_normals(),
                          average(point.intensity), NONE};
    array_push(&scene->point_lights, point);
    add_light(scene, list, light, bounds);
    return check_reach(compiler, part->node, bounds.place);
}

static void add_distant(Scene *scene, DistantLight light)
{
    if (light.weight > 0.0f) {
        array_push(&scene->distant_lights, light);
    }
}

static void add_sun(Scene *scene, const Part *part)
{
    Double3 travel = node_double3(part->node, PROP_DIRECTION);
    travel = double3_normalize(transform_vector(&part->context.transform, travel));
    double radius = node_number(part->node, PROP_ANGLE) * (M_PI / 360);
    DistantLight sun = {.kind = DISTANT_SUN,
                        .color = node_vec3(part->node, PROP_IRRADIANCE),
                        .toward = negate(rounded(travel)),
                        .versine =
                            radius < SHARP_SUN ? 0.0f : (float)(2 * pow(sin(radius / 2), 2))};
    sun.weight = average(sun.color) * length(sun.toward);
    add_distant(scene, sun);
}

static void add_even_sky(Scene *scene, Vec3 radiance)
{
    add_distant(scene, (DistantLight){.kind = DISTANT_SKY,
                                      .color = radiance,
                                      .weight = EVEN_SKY_CLAIM * PI * average(radiance)});
}

static bool add_light_node(Compiler *compiler, BoundsList *list, const Part *part)
{
    const Node *node = part->node;
    switch (node_type(node)) {
    case NODE_SUN:
        add_sun(compiler->scene, part);
        return true;
    case NODE_ENVIRONMENT:
        add_even_sky(compiler->scene,
                     scale(node_vec3(node, PROP_COLOR), (float)node_number(node, PROP_STRENGTH)));
        return true;
    default:
        return add_point_light(compiler, list, part);
    }
}

bool compile_lights(Compiler *compiler)
{
    BoundsList list = {0};
    bool is_good = add_emitters(compiler, &list);
    bool has_light = compiler->scene->lights.count > 0;
    for (size_t i = 0; is_good && i < compiler->fixtures.count; i++) {
        const Part *part = &compiler->fixtures.items[i];
        if (node_class(part->node) == CLASS_LIGHT) {
            is_good = add_light_node(compiler, &list, part);
            has_light = true;
        }
    }
    if (is_good && !has_light) {
        document_warning(compiler->document, (Place){0},
                         "the scene has no light, so it gets a white environment");
        add_even_sky(compiler->scene, splat(1.0f));
    }
    if (is_good) {
        light_tree_build(compiler->scene, list.items, (uint32_t)list.count);
    }
    array_free(&list);
    return is_good;
}
