#include "src/compile/lights/lights.h"

#include "kernels/medium/distance.h"
#include "src/compile/lights/emitters.h"
#include "src/compile/lights/environment_map.h"
#include "src/compile/lights/lasers.h"
#include "src/compile/lights/profile.h"
#include "src/compile/lights/sky/sky.h"
#include "src/compile/motion/light_keys.h"
#include "src/compile/shading/images.h"
#include "src/compile/shading/textures.h"

/* Below this angular radius, in radians, floats cannot tell a sun's disc from a point. */
#define DELTA_SUN_RADIUS 1e-5

/* BSDF sampling finds a uniform sky as well as light sampling does, so it gets few light samples.
 */
#define UNIFORM_SKY_WEIGHT 0.25f

/* The Whitted integrator loops over every point light and sun at every hit, so it never chooses
 * one. */
static bool chooses_punctual_lights(const Scene *scene)
{
    return scene->path.integrator != INTEGRATOR_WHITTED;
}

/* A point light, a spot or a sun, from a node or from a model. Angles are in radians. */
typedef struct {
    NodeType type;
    Vec3 color; /* a sun's irradiance, or another's intensity */
    Double3 position;
    Double3 direction;
    double edge; /* a spot's angle from its axis, or a sun's angular radius */
    double core; /* where a spot starts to fade */
} PunctualLight;

static PunctualLight light_of_node(const Node *node)
{
    PunctualLight light = {.type = node_type(node)};
    if (light.type == NODE_SUN) {
        light.color = node_vec3(node, PROP_IRRADIANCE);
        light.direction = node_double3(node, PROP_DIRECTION);
        light.edge = node_number(node, PROP_ANGLE) * (M_PI / 360);
        return light;
    }
    light.color = node_vec3(node, PROP_INTENSITY);
    light.position = node_double3(node, PROP_POSITION);
    if (light.type == NODE_SPOT_LIGHT) {
        double edge = node_number(node, PROP_ANGLE);
        light.direction = node_double3(node, PROP_DIRECTION);
        light.edge = edge * (M_PI / 180);
        light.core = fmax(edge - node_number(node, PROP_BLEND), 0) * (M_PI / 180);
    }
    return light;
}

static PunctualLight light_of_model(const ModelLight *light)
{
    static const NodeType types[] = {[MODEL_POINT_LIGHT] = NODE_POINT_LIGHT,
                                     [MODEL_SPOT_LIGHT] = NODE_SPOT_LIGHT,
                                     [MODEL_SUN] = NODE_SUN};
    return (PunctualLight){
        .type = types[light->kind],
        .color = vec3(light->color[0], light->color[1], light->color[2]),
        .position = {light->position[0], light->position[1], light->position[2]},
        .direction = {light->direction[0], light->direction[1], light->direction[2]},
        .edge = light->kind == MODEL_SUN ? 0 : light->outer_angle,
        .core = light->inner_angle,
    };
}

static PunctualLight light_in_world(const PlacedNode *placed)
{
    PunctualLight light =
        placed->source ? light_of_model(&placed->source->asset->model.lights.items[placed->mesh])
                       : light_of_node(placed->node);
    light.position = transform_point(&placed->state.transform, light.position);
    light.direction =
        double3_normalize(transform_vector(&placed->state.transform, light.direction));
    return light;
}

static void set_spot_cone(const PunctualLight *spot, PointLight *light, LightBounds *bounds)
{
    light->direction = rounded(spot->direction);
    light->cos_edge = (float)cos(spot->edge);
    light->cos_core = (float)cos(spot->core);
    /* The light tree's importance falls with the cosine to the axis, which would undersample the
     * edge of a wide spot. So only a narrower one gets an orientation bound. */
    if (light->cos_edge > 0.1f) {
        bounds->normals = box_between(light->direction, light->direction);
        bounds->cos_beam = light->cos_edge - 4.0f * ULP;
    }
}

/* The light tree has one intensity for all of a light's directions. For a profile, the root mean
 * square gives the least variance over them. */
static bool add_point_light(Compiler *compiler, LightList *points, const PlacedNode *placed,
                            const PunctualLight *light)
{
    Scene *scene = compiler->scene;
    PointLight point = {.position = rounded(light->position),
                        .intensity = light->color,
                        .cos_edge = -2.0f,
                        .cos_core = -2.0f,
                        .profile = NONE};
    LightBounds bounds = {.box = box_between(point.position, point.position),
                          .normals = all_normals(),
                          .intensity =
                              chooses_punctual_lights(scene) ? average(point.intensity) : 0.0f};
    if (light->type == NODE_SPOT_LIGHT) {
        set_spot_cone(light, &point, &bounds);
    }
    float typical = 1.0f;
    if (node_is_set(placed->node, PROP_PROFILE) &&
        !add_profile(compiler, placed, &point, &typical)) {
        return false;
    }
    bounds.intensity *= typical;
    sweep_light_bounds(compiler, placed, &bounds);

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
    if (light.kind == DISTANT_SUN && !chooses_punctual_lights(scene)) {
        light.weight = 0.0f;
    }
    array_push(&scene->distant_lights, light);
    if (!is_vacuum(&scene->volumes.items[NO_VOLUME].medium)) {
        description_warning(compiler->description, box,
                            "the camera's medium has no end, so light from this far never gets "
                            "through; put the medium in an invisible shape instead");
    }
}

static DistantLight sun_of(const PunctualLight *light)
{
    double radius = light->edge;
    DistantLight sun = {
        .kind = DISTANT_SUN,
        .color = light->color,
        .toward = negate(rounded(light->direction)),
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

static DistantLight mapped_sky(Compiler *compiler, Vec3 color, EnvironmentMap map)
{
    /* The tables can miss a procedural texture's finest detail, so the weight must not be 0. */
    float weight = PI * average(color) * maxf(add_sky_tables(compiler, &map), 1e-20f);
    return (DistantLight){.kind = DISTANT_MAP, .color = color, .weight = weight, .map = map};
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
        EnvironmentMap map = {.axes = transform_basis(&rotation), .texture = color.texture};
        sky = mapped_sky(compiler, sky.color, map);
    }
    add_distant(compiler, node_place(node), sky);
    return true;
}

static void add_sky(Compiler *compiler, const PlacedNode *placed)
{
    const Node *node = placed->node;
    Daylight daylight = daylight_of(compiler, node);
    Transform turn = transform_rotation((Double3){0, -node_number(node, PROP_AZIMUTH), 0});
    Transform to_world = transform_compose(&placed->state.transform, &turn);
    daylight.map.axes = transform_basis(&to_world);
    float strength = (float)node_number(node, PROP_STRENGTH);
    add_distant(compiler, node_place(node),
                mapped_sky(compiler, broadcast(strength), daylight.map));
    if (node_bool(node, PROP_SUN)) {
        Vec3 toward = from_local(daylight.map.axes, daylight.toward_sun);
        DistantLight sun =
            sun_of(&(PunctualLight){.color = scale(daylight.sun_irradiance, strength),
                                    .direction = widened(negate(normalize(toward))),
                                    .edge = SUN_RADIUS});
        sun.zenith = daylight.map.axes.y;
        add_distant(compiler, node_place(node), sun);
    }
}

static bool has_sky(const Compiler *compiler)
{
    for (size_t i = 0; i < compiler->lights.count; i++) {
        if (node_type(compiler->lights.items[i].node) == NODE_SKY) {
            return true;
        }
    }
    return false;
}

static bool add_light_node(Compiler *compiler, LightList *points, const PlacedNode *placed)
{
    if (node_type(placed->node) == NODE_LASER) {
        return add_laser(compiler, placed);
    }
    if (node_type(placed->node) == NODE_SKY) {
        add_sky(compiler, placed);
        return true;
    }
    if (node_type(placed->node) == NODE_ENVIRONMENT) {
        if (has_sky(compiler)) {
            description_warning(compiler->description, node_place(placed->node),
                                "the scene's sky takes the place of this environment");
            return true;
        }
        return add_environment(compiler, placed);
    }
    PunctualLight light = light_in_world(placed);
    if (light.type == NODE_SUN) {
        add_distant(compiler, node_place(placed->node), sun_of(&light));
        return true;
    }
    return add_point_light(compiler, points, placed, &light);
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
    bool has_uniform_sky = others < scene->distant_lights.count && chooses_punctual_lights(scene);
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
    array_free(&tree->quadtrees);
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
        size_t bytes = array_capacity_bytes(&tree->lights) + array_capacity_bytes(&tree->nodes) +
                       array_capacity_bytes(&tree->quadtrees);
        store_add(store, &LIGHT_TREES, scene->lights_key, tree, bytes);
    }
    borrow_array(&scene->lights, &tree->lights);
    borrow_array(&scene->light_tree, &tree->nodes);
    borrow_array(&scene->emission_quadtrees, &tree->quadtrees);
    scene->features |= tree->quadtrees.count > 0 ? FEATURE_EMISSION_QUADTREES : 0;
}

bool compile_lights(Compiler *compiler)
{
    LightList points = {0};
    bool has_light = compiler->flat->has_emitter || compiler->lights.count > 0;
    bool is_good = has_light || add_default_light(compiler);
    for (size_t i = 0; is_good && i < compiler->lights.count; i++) {
        is_good = add_light_node(compiler, &points, &compiler->lights.items[i]);
        note_light_records(compiler);
    }
    if (is_good) {
        skip_sun_samples_below_horizon(compiler->scene);
        attach_light_tree(compiler, &points);
        build_laser_cdf(compiler->scene);
    }
    array_free(&points);
    return is_good;
}
