#include "src/compile/lights/lights.h"

#include "kernels/medium/distance.h"
#include "src/compile/lights/emitters.h"
#include "src/compile/lights/environment_map.h"
#include "src/compile/shading/textures.h"

/* Below this angular radius, in radians, floats cannot tell a sun's disc from a point. */
#define SHARP_SUN 1e-5

/* Scattered rays find an even sky as well as light samples do, so its claim on them is small. */
#define EVEN_SKY_CLAIM 0.25f

/* Whitted's tracer asks every sharp light at every point, so it never has to choose one. */
static bool chooses_delta_lights(const Scene *scene)
{
    return scene->path.integrator != INTEGRATOR_WHITTED;
}

static Vec3 direction_of(const Part *part)
{
    Double3 direction = node_double3(part->node, PROP_DIRECTION);
    return rounded(double3_normalize(transform_vector(&part->context.transform, direction)));
}

static void aim_spot(const Part *part, PointLight *light, LightBounds *bounds)
{
    double edge = node_number(part->node, PROP_ANGLE);
    double core = fmax(edge - node_number(part->node, PROP_BLEND), 0);
    light->direction = direction_of(part);
    light->cos_edge = (float)cos(edge * (M_PI / 180));
    light->cos_core = (float)cos(core * (M_PI / 180));
    /* The tree's bound falls with the cosine, which would starve the edge of a wide spot. */
    if (light->cos_edge > 0.1f) {
        bounds->normals = box_between(light->direction, light->direction);
        bounds->cos_beam = light->cos_edge - 4.0f * ULP;
    }
}

static bool add_point_light(Compiler *compiler, LightList *list, const Part *part)
{
    Scene *scene = compiler->scene;
    Double3 position = node_double3(part->node, PROP_POSITION);
    PointLight point = {.position = rounded(transform_point(&part->context.transform, position)),
                        .intensity = node_vec3(part->node, PROP_INTENSITY),
                        .cos_edge = -2.0f,
                        .cos_core = -2.0f};
    LightBounds bounds = {.place = box_between(point.position, point.position),
                          .normals = all_normals(),
                          .intensity =
                              chooses_delta_lights(scene) ? average(point.intensity) : 0.0f};
    if (node_type(part->node) == NODE_SPOT_LIGHT) {
        aim_spot(part, &point, &bounds);
    }
    Light light = {LIGHT_POINT, WORLD_INSTANCE, (uint32_t)scene->point_lights.count, NONE};
    array_push(&scene->point_lights, point);
    add_placed_light(scene, list, light, bounds);
    return check_reach(compiler, part->node, bounds.place);
}

static void add_distant(Compiler *compiler, Place place, DistantLight light)
{
    Scene *scene = compiler->scene;
    if (!(light.weight > 0.0f)) {
        return;
    }
    if (light.kind == DISTANT_SUN && light.versine == 0.0f && !chooses_delta_lights(scene)) {
        light.weight = 0.0f;
    }
    array_push(&scene->distant_lights, light);
    if (!is_clear(&scene->volumes.items[NO_VOLUME].medium)) {
        description_warning(compiler->description, place,
                            "the camera's medium has no end, so light from this far never gets "
                            "through; put the medium in an invisible shape instead");
    }
}

static DistantLight sun_of(const Part *part)
{
    double radius = node_number(part->node, PROP_ANGLE) * (M_PI / 360);
    DistantLight sun = {.kind = DISTANT_SUN,
                        .color = node_vec3(part->node, PROP_IRRADIANCE),
                        .toward = negate(direction_of(part)),
                        .versine =
                            radius < SHARP_SUN ? 0.0f : (float)(2 * pow(sin(radius / 2), 2))};
    sun.weight = average(sun.color) * length(sun.toward);
    return sun;
}

static DistantLight even_sky(Vec3 radiance)
{
    return (DistantLight){
        .kind = DISTANT_SKY, .color = radiance, .weight = EVEN_SKY_CLAIM * PI * average(radiance)};
}

static bool add_environment(Compiler *compiler, const Part *part)
{
    const Node *node = part->node;
    ColorInput color = color_input(compiler, node, PROP_COLOR, USE_SKY);
    if (!read_images(compiler)) {
        return false;
    }
    DistantLight sky = even_sky(scale(color.value, (float)node_number(node, PROP_STRENGTH)));
    if (color.texture != NONE) {
        Transform turn = transform_rotation(node_double3(node, PROP_ROTATE));
        turn = transform_compose(&part->context.transform, &turn);
        sky.kind = DISTANT_MAP;
        sky.map = (EnvironmentMap){.axes = transform_basis(&turn), .texture = color.texture};
        /* The tables can miss a pattern's finest specks, which must still be seen. */
        sky.weight = PI * average(sky.color) * maxf(add_sky_tables(compiler, &sky.map), 1e-20f);
    }
    add_distant(compiler, node_place(node), sky);
    return true;
}

static bool add_light_node(Compiler *compiler, LightList *list, const Part *part)
{
    switch (node_type(part->node)) {
    case NODE_SUN:
        add_distant(compiler, node_place(part->node), sun_of(part));
        return true;
    case NODE_ENVIRONMENT:
        return add_environment(compiler, part);
    default:
        return add_point_light(compiler, list, part);
    }
}

/* Where a sun has set, its samples go to the other distant lights. But a sample of an even sky is
 * not worth its shadow ray, so if those are all that there is, the sun's samples are left unused.
 */
static void spare_even_skies(Scene *scene)
{
    size_t others = 0;
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        others += scene->distant_lights.items[i].kind != DISTANT_SKY;
    }
    bool has_even_sky = others < scene->distant_lights.count && chooses_delta_lights(scene);
    for (size_t i = 0; has_even_sky && others == 1 && i < scene->distant_lights.count; i++) {
        scene->distant_lights.items[i].weight_when_set = scene->distant_lights.items[i].weight;
    }
}

static bool add_default_light(Compiler *compiler)
{
    if (compiler->scene->film.bins.count > 0) {
        return description_error(compiler->description, compiler->error, (Place){0},
                                 "a transient film needs a light, and the scene has none");
    }
    description_warning(compiler->description, (Place){0},
                        "the scene has no light, so it gets a white environment");
    add_distant(compiler, (Place){0}, even_sky(broadcast(1.0f)));
    return true;
}

bool compile_lights(Compiler *compiler)
{
    LightList list = {0};
    bool is_good = add_emitters(compiler, &list);
    bool has_light = compiler->largest_emitter != NULL;
    for (size_t i = 0; is_good && i < compiler->fixtures.count; i++) {
        const Part *part = &compiler->fixtures.items[i];
        if (node_class(part->node) == CLASS_LIGHT) {
            is_good = add_light_node(compiler, &list, part);
            has_light = true;
        }
    }
    is_good = is_good && (has_light || add_default_light(compiler));
    if (is_good) {
        spare_even_skies(compiler->scene);
        light_tree_build(compiler->scene, &list);
    }
    array_free(&list);
    return is_good;
}
