#include "src/scene/lights.h"

#include "kernels/media/flight.h"
#include "src/scene/emitters.h"
#include "src/scene/sky.h"
#include "src/scene/textures.h"

/* Below this angular radius, in radians, floats cannot tell a sun's disc from a point. */
#define SHARP_SUN 1e-5

/* Scattered rays find an even sky as well as light samples do, so its claim on them is small. */
#define EVEN_SKY_CLAIM 0.25f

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
                          .intensity = average(point.intensity)};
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
    array_push(&scene->distant_lights, light);
    if (!is_clear(&scene->volumes.items[NO_VOLUME].medium)) {
        document_warning(compiler->document, place,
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
        sky.map = (SkyMap){.axes = transform_basis(&turn), .texture = color.texture};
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

bool compile_lights(Compiler *compiler)
{
    LightList list = {0};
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
        add_distant(compiler, (Place){0}, even_sky(splat(1.0f)));
    }
    if (is_good) {
        light_tree_build(compiler->scene, &list);
    }
    array_free(&list);
    return is_good;
}
