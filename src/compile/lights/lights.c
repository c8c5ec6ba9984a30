#include "src/compile/lights/lights.h"

#include "kernels/medium/distance.h"
#include "src/compile/lights/emitters.h"
#include "src/compile/lights/environment_map.h"
#include "src/compile/shading/images.h"
#include "src/compile/shading/textures.h"

/* Below this angular radius, in radians, floats cannot tell a sun's disc from a point. */
#define DELTA_SUN_RADIUS 1e-5

/* BSDF sampling finds a uniform sky as well as light sampling does, so it gets few light samples.
 */
#define UNIFORM_SKY_WEIGHT 0.25f

/* The Whitted integrator loops over every delta light at every hit, so it never samples one. */
static bool chooses_delta_lights(const Scene *scene)
{
    return scene->path.integrator != INTEGRATOR_WHITTED;
}

static Vec3 direction_of(const PlacedNode *placed)
{
    Double3 direction = node_double3(placed->node, PROP_DIRECTION);
    return rounded(double3_normalize(transform_vector(&placed->state.transform, direction)));
}

static void set_spot_cone(const PlacedNode *placed, PointLight *light, LightBounds *bounds)
{
    double edge = node_number(placed->node, PROP_ANGLE);
    double core = fmax(edge - node_number(placed->node, PROP_BLEND), 0);
    light->direction = direction_of(placed);
    light->cos_edge = (float)cos(edge * (M_PI / 180));
    light->cos_core = (float)cos(core * (M_PI / 180));
    /* The light tree's importance falls with the cosine to the axis, which would undersample the
     * edge of a wide spot. So only a narrower one gets an orientation bound. */
    if (light->cos_edge > 0.1f) {
        bounds->normals = box_between(light->direction, light->direction);
        bounds->cos_beam = light->cos_edge - 4.0f * ULP;
    }
}

static bool add_point_light(Compiler *compiler, LightList *points, const PlacedNode *placed)
{
    Scene *scene = compiler->scene;
    Double3 position = node_double3(placed->node, PROP_POSITION);
    PointLight point = {.position = rounded(transform_point(&placed->state.transform, position)),
                        .intensity = node_vec3(placed->node, PROP_INTENSITY),
                        .cos_edge = -2.0f,
                        .cos_core = -2.0f};
    LightBounds bounds = {.box = box_between(point.position, point.position),
                          .normals = all_normals(),
                          .intensity =
                              chooses_delta_lights(scene) ? average(point.intensity) : 0.0f};
    if (node_type(placed->node) == NODE_SPOT_LIGHT) {
        set_spot_cone(placed, &point, &bounds);
    }

    array_push(&scene->point_lights, point);
    array_push(points, bounds);
    return check_coordinates(compiler, placed->node, bounds.box);
}

static void add_distant(Compiler *compiler, Place box, DistantLight light)
{
    Scene *scene = compiler->scene;
    if (!(light.weight > 0.0f)) {
        return;
    }
    if (light.kind == DISTANT_SUN && light.versine == 0.0f && !chooses_delta_lights(scene)) {
        light.weight = 0.0f;
    }
    array_push(&scene->distant_lights, light);
    if (!is_vacuum(&scene->volumes.items[NO_VOLUME].medium)) {
        description_warning(compiler->description, box,
                            "the camera's medium has no end, so light from this far never gets "
                            "through; put the medium in an invisible shape instead");
    }
}

static DistantLight sun_of(const PlacedNode *placed)
{
    double radius = node_number(placed->node, PROP_ANGLE) * (M_PI / 360);
    DistantLight sun = {
        .kind = DISTANT_SUN,
        .color = node_vec3(placed->node, PROP_IRRADIANCE),
        .toward = negate(direction_of(placed)),
        .versine = radius < DELTA_SUN_RADIUS ? 0.0f : (float)(2 * pow(sin(radius / 2), 2))};
    sun.weight = average(sun.color) * length(sun.toward);
    return sun;
}

static DistantLight uniform_sky(Vec3 radiance)
{
    return (DistantLight){.kind = DISTANT_SKY,
                          .color = radiance,
                          .weight = UNIFORM_SKY_WEIGHT * PI * average(radiance)};
}

static bool add_environment(Compiler *compiler, const PlacedNode *placed)
{
    const Node *node = placed->node;
    ColorInput color = color_input(compiler, node, PROP_COLOR, USE_SKY);
    if (!bind_images(compiler)) {
        return false;
    }
    DistantLight sky = uniform_sky(scale(color.value, (float)node_number(node, PROP_STRENGTH)));
    if (color.texture != NONE) {
        Transform rotation = transform_rotation(node_double3(node, PROP_ROTATE));
        rotation = transform_compose(&placed->state.transform, &rotation);
        sky.kind = DISTANT_MAP;
        sky.map = (EnvironmentMap){.axes = transform_basis(&rotation), .texture = color.texture};
        /* The tables can miss a procedural texture's finest detail, so the weight must not be 0. */
        sky.weight = PI * average(sky.color) * maxf(add_sky_tables(compiler, &sky.map), 1e-20f);
    }
    add_distant(compiler, node_place(node), sky);
    return true;
}

static bool add_light_node(Compiler *compiler, LightList *points, const PlacedNode *placed)
{
    switch (node_type(placed->node)) {
    case NODE_SUN:
        add_distant(compiler, node_place(placed->node), sun_of(placed));
        return true;
    case NODE_ENVIRONMENT:
        return add_environment(compiler, placed);
    default:
        return add_point_light(compiler, points, placed);
    }
}

/* Where a sun is below a surface's horizon, its light samples go to the other distant lights. If
 * the only other one is a uniform sky, which BSDF sampling finds as well, the sun keeps its weight
 * instead, and no shadow ray is traced. */
static void skip_sun_samples_below_horizon(Scene *scene)
{
    size_t others = 0;
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        others += scene->distant_lights.items[i].kind != DISTANT_SKY;
    }
    bool has_uniform_sky = others < scene->distant_lights.count && chooses_delta_lights(scene);
    for (size_t i = 0; has_uniform_sky && others == 1 && i < scene->distant_lights.count; i++) {
        scene->distant_lights.items[i].weight_below_horizon = scene->distant_lights.items[i].weight;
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
    add_distant(compiler, (Place){0}, uniform_sky(broadcast(1.0f)));
    return true;
}

static void light_tree_free(void *value)
{
    LightTree *tree = value;
    array_free(&tree->lights);
    array_free(&tree->nodes);
    release(tree);
}

static const StoreKind LIGHT_TREES = {light_tree_free};

static uint64_t light_tree_key(const Compiler *compiler, const LightList *points)
{
    const FlatScene *flat = compiler->flat;
    uint64_t key = hash_bytes(flat->emitter_key, points->items, array_bytes(points));
    for (size_t i = 0; i < flat->emission_textures.count; i++) {
        uint32_t texture = flat->emission_textures.items[i];
        key = hash_bytes(key, &compiler->texture_keys.items[texture], sizeof(uint64_t));
    }
    return key;
}

static LightTree *make_light_tree(const Compiler *compiler, const LightList *points)
{
    LightTree *tree = allocate(1, sizeof *tree);
    LightList list = {0};
    add_emitters(compiler, tree, &list);
    for (uint32_t i = 0; i < points->count; i++) {
        Light light = {LIGHT_POINT, WORLD_INSTANCE, i, NONE};
        add_placed_light(tree, &list, light, points->items[i]);
    }
    light_tree_build(tree, &list);
    array_free(&list);
    return tree;
}

/* `points` has the bounds of the scene's point lights. */
static void attach_light_tree(Compiler *compiler, const LightList *points)
{
    Scene *scene = compiler->scene;
    Store *store = &compiler->cache->store;
    scene->lights_key = light_tree_key(compiler, points);
    LightTree *tree = store_find(store, &LIGHT_TREES, scene->lights_key);
    if (!tree) {
        tree = make_light_tree(compiler, points);
        size_t bytes = array_capacity_bytes(&tree->lights) + array_capacity_bytes(&tree->nodes);
        store_add(store, &LIGHT_TREES, scene->lights_key, tree, bytes);
    }
    borrow_array(&scene->lights, &tree->lights);
    borrow_array(&scene->light_tree, &tree->nodes);
}

bool compile_lights(Compiler *compiler)
{
    LightList points = {0};
    bool has_light = compiler->flat->has_emitter || compiler->lights.count > 0;
    bool is_good = has_light || add_default_light(compiler);
    for (size_t i = 0; is_good && i < compiler->lights.count; i++) {
        is_good = add_light_node(compiler, &points, &compiler->lights.items[i]);
    }
    if (is_good) {
        skip_sun_samples_below_horizon(compiler->scene);
        attach_light_tree(compiler, &points);
    }
    array_free(&points);
    return is_good;
}
