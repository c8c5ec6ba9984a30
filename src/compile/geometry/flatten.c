#include "src/compile/geometry/flatten.h"

#include "src/base/memory.h"
#include "src/compile/geometry/bake.h"
#include "src/compile/geometry/geometry_uses.h"
#include "src/compile/geometry/glass_bounds.h"
#include "src/compile/geometry/labels.h"
#include "src/compile/geometry/merge.h"
#include "src/compile/motion/flow.h"
#include "src/compile/motion/movements.h"
#include "src/compile/motion/node_motion.h"
#include "src/compile/shading/surfaces.h"

/* An animation rebuilds the world whenever any of it moves. So if the small prototypes come to more
 * primitives than this, they are baked into a geometry of their own instead. */
enum { MOST_BAKED_IN_ANIMATION = 32 * 1024 };

/* All that decides an instance's surfaces. */
typedef struct {
    size_t prototype;
    InheritedAttributes inherited;
} MaterialBinding;

typedef ARRAY(MaterialBinding) MaterialBindings;

typedef struct {
    Compiler *compiler;
    Prototypes prototypes;
    ARRAY(uint32_t)
    geometries; /* each prototype's, among the scene's; 0 until it is first instanced */
    PlacedNodes world;
    MaterialBindings
        bindings; /* their surfaces are made last, once they are known to be few enough */
    Map surfaces_by_binding;
    size_t surface_count;
    Prototype baked; /* in an animation, the small prototypes where they stand */
    MovingInstances moving;
    PlacedNodes flattened; /* blurred shapes that no ray can be taken into the space of */
    PlacedNodes planes;    /* that are blurred */
} Flattener;

/* Gives the geometry's index in the scene, or NONE after a failure. */
static uint32_t add_geometry(Compiler *compiler, const PlacedNodes *shapes, bool is_world)
{
    const BakedGeometry *geometry = bake_geometry(compiler, shapes, is_world);
    if (!geometry) {
        return NONE;
    }
    Scene *scene = compiler->scene;
    uint32_t index = (uint32_t)scene->geometries.count;
    if (is_world) {
        index = 0;
        scene->geometries.items[0] = geometry;
    } else if (!map_find(&compiler->geometry_by_key, &geometry->key, sizeof(uint64_t), &index)) {
        array_push(&scene->geometries, geometry);
        map_put(&compiler->geometry_by_key, &geometry->key, sizeof(uint64_t), index);
    }
    compiler->flat->features |= geometry->has_curved ? FEATURE_CURVED : 0;
    return index;
}

static Instance make_instance(const Transform *to_world, uint32_t geometry, uint32_t first_surface)
{
    Transform to_object = transform_inverse(to_world);
    for (int row = 0; row < 3; row++) {
        to_object.m[row][3] = to_world->m[row][3];
    }
    return (Instance){.to_object = transform_matrix(&to_object),
                      .geometry = geometry,
                      .first_surface = first_surface,
                      .movement = NONE,
                      .to_world = transform_matrix(to_world)};
}

/* Gives the first of the surfaces that the prototype has in this state. */
static uint32_t bind_prototype_materials(Flattener *flattener, size_t prototype,
                                         const GraphicsState *state)
{
    const Scene *scene = flattener->compiler->scene;
    MaterialBinding binding = {prototype, state->inherited};
    /* Instances that differ only in name share their surfaces, unless the names are wanted. */
    if (!(scene->film.aovs & AOV_CRYPTOMATTE)) {
        binding.inherited.named_node = NULL;
    }
    if (!flattener->prototypes.items[prototype].depends_on_scale) {
        binding.inherited.volume_scale = 0;
    }
    uint32_t first = (uint32_t)flattener->surface_count;
    if (!map_find(&flattener->surfaces_by_binding, &binding, sizeof binding, &first)) {
        array_push(&flattener->bindings, binding);
        map_put(&flattener->surfaces_by_binding, &binding, sizeof binding, first);
        flattener->surface_count +=
            scene->geometries.items[flattener->geometries.items[prototype]]->runs.count;
    }
    return first;
}

static void push_instance(Compiler *compiler, const GraphicsState *state, uint32_t geometry,
                          uint32_t first_surface, Box bounds)
{
    FlatScene *flat = compiler->flat;
    const Transform *to_world = &state->transform;
    array_push(&flat->instances, make_instance(to_world, geometry, first_surface));
    array_push(&flat->instance_bounds, bounds);
    array_push(&flat->instance_transforms, *to_world);
    if (has_labels(compiler->scene)) {
        array_push(&flat->instance_labels, state->label);
    }
    add_instance_flow(compiler, state);
}

static bool add_instance(Flattener *flattener, size_t index, const GraphicsState *state)
{
    Compiler *compiler = flattener->compiler;
    const Scene *scene = compiler->scene;
    Prototype *prototype = &flattener->prototypes.items[index];
    if (flattener->geometries.items[index] == 0) {
        prototype->depends_on_scale = surfaces_depend_on_scale(&prototype->shapes);
        prototype->shape_segments = count_shape_segments(&prototype->shapes);
        flattener->geometries.items[index] =
            prototype->shape_segments > 0
                ? add_deforming_geometry(compiler, &prototype->shapes, prototype->shape_segments)
                : add_geometry(compiler, &prototype->shapes, false);
    }
    uint32_t geometry = flattener->geometries.items[index];
    if (geometry == NONE) {
        return false;
    }
    uint32_t first_surface = bind_prototype_materials(flattener, index, state);
    Box bounds = scene->geometries.items[geometry]->bounds;
    bool has_size = !box_is_empty(bounds) && !transform_is_collapse(&state->transform);
    bool is_blurred = animated_blurs(state->motion) || prototype->shape_segments > 0;
    if (is_blurred) {
        array_push(&flattener->moving,
                   (MovingInstance){(uint32_t)compiler->flat->instances.count, prototype->node,
                                    state->motion, prototype->shape_segments});
    }
    /* No ray hits what has no size, but splat needs only the centres of its points. */
    if (!has_size && !is_blurred && scene->path.integrator != INTEGRATOR_SPLAT) {
        return true;
    }
    bounds = has_size ? transform_box(&state->transform, bounds) : box_empty();
    push_instance(compiler, state, geometry, first_surface, bounds);
    compiler->flat->features |= FEATURE_INSTANCES;
    return !has_size || check_coordinates(compiler, prototype->node, bounds);
}

static bool is_better_baked(const Prototype *prototype, const GraphicsState *state)
{
    bool is_small = is_too_small_to_instance(prototype);
    if (!transform_is_invertible(&state->transform)) {
        return is_small || !transform_is_collapse(&state->transform);
    }
    return is_small && (!prototype->has_quadrics || transform_is_similarity(&state->transform));
}

static bool check_surface_count(const Flattener *flattener, const Prototype *latest)
{
    return !latest->node ||
           flattener->surface_count + flattener->world.count + flattener->baked.shapes.count <=
               MAX_SURFACES ||
           fail_at(flattener->compiler, latest->node,
                   "with every material that instances give this, the scene is past the limit of "
                   "%d shapes",
                   MAX_SURFACES);
}

static bool bake_or_instance(Flattener *flattener, size_t index, const GraphicsState *state)
{
    const Prototype *prototype = &flattener->prototypes.items[index];
    bool is_blurred = is_placement_blurred(prototype, state);
    if (is_blurred && is_always_flattened(state)) {
        append_placed_nodes(&flattener->flattened, &prototype->shapes, state);
        return true;
    }
    if (is_blurred || !is_better_baked(prototype, state)) {
        return add_instance(flattener, index, state);
    }
    if (description_reads_frame(flattener->compiler->description)) {
        append_placed_nodes(&flattener->baked.shapes, &prototype->shapes, state);
        flattener->baked.primitive_count += prototype->primitive_count;
    } else {
        append_placed_nodes(&flattener->world, &prototype->shapes, state);
    }
    return true;
}

static void place_planes(Flattener *flattener, const PlacedNodes *planes,
                         const GraphicsState *state)
{
    for (size_t i = 0; i < planes->count; i++) {
        PlacedNode plane = planes->items[i];
        plane.state = graphics_state_compose(state, &plane.state);
        array_push(animated_blurs(plane.state.motion) ? &flattener->planes : &flattener->world,
                   plane);
    }
}

static bool place_shapes(Flattener *flattener, size_t index, const GraphicsState *state)
{
    const Prototype *prototype = &flattener->prototypes.items[index];
    place_planes(flattener, &prototype->world_only, state);
    if (prototype->shapes.count > 0 && !bake_or_instance(flattener, index, state)) {
        return false;
    }
    if (!check_surface_count(flattener, prototype)) {
        return false;
    }
    for (size_t i = 0; i < prototype->placements.count; i++) {
        const Placement *placement = &prototype->placements.items[i];
        GraphicsState inner = graphics_state_compose(state, &placement->state);
        if (!place_shapes(flattener, placement->prototype, &inner)) {
            return false;
        }
    }
    return true;
}

/* For shapes that have been gathered from all over the graph. */
static bool add_late_prototype(Flattener *flattener, Prototype prototype,
                               const GraphicsState *state)
{
    prototype.node = prototype.shapes.items[0].node;
    array_push(&flattener->prototypes, prototype);
    array_push(&flattener->geometries, 0);
    return add_instance(flattener, flattener->prototypes.count - 1, state);
}

static bool place_baked(Flattener *flattener, const GraphicsState *root)
{
    Prototype *baked = &flattener->baked;
    if (baked->primitive_count <= MOST_BAKED_IN_ANIMATION) {
        append_placed_nodes(&flattener->world, &baked->shapes, root);
        return true;
    }
    Prototype whole = *baked;
    *baked = (Prototype){0};
    return add_late_prototype(flattener, whole, root);
}

/* A plane keeps its motion as an instance's, unless that flattens it. Other shapes have it baked
 * into their keys. */
static bool place_alone(Flattener *flattener, const PlacedNodes *shapes)
{
    for (size_t i = 0; i < shapes->count; i++) {
        PlacedNode shape = shapes->items[i];
        GraphicsState state = graphics_state_default();
        if (!is_always_flattened(&shape.state)) {
            state.transform = shape.state.transform;
            state.motion = shape.state.motion;
            shape.state.transform = transform_identity();
            shape.state.motion = NULL;
        }
        Prototype alone = {0};
        array_push(&alone.shapes, shape);
        if (!add_late_prototype(flattener, alone, &state)) {
            return false;
        }
    }
    return true;
}

/* The world is the first geometry and instance, but is only complete when the others are. */
static bool place_world(Flattener *flattener)
{
    Compiler *compiler = flattener->compiler;
    Scene *scene = compiler->scene;
    size_t world = flattener->prototypes.count - 1;
    GraphicsState root = graphics_state_default();
    while (flattener->geometries.count < flattener->prototypes.count) {
        array_push(&flattener->geometries, 0);
    }
    flattener->world = flattener->prototypes.items[world].shapes;
    flattener->prototypes.items[world].shapes = (PlacedNodes){0};
    array_push(&scene->geometries, NULL);
    push_instance(compiler, &root, 0, 0, box_empty());
    if (!place_shapes(flattener, world, &root) || !place_baked(flattener, &root) ||
        !place_alone(flattener, &flattener->flattened) ||
        !place_alone(flattener, &flattener->planes) ||
        add_geometry(compiler, &flattener->world, true) == NONE) {
        return false;
    }
    compiler->flat->instance_bounds.items[WORLD_INSTANCE] = scene->geometries.items[0]->bounds;
    return true;
}

static bool add_all_surfaces(const Flattener *flattener)
{
    Compiler *compiler = flattener->compiler;
    Scene *scene = compiler->scene;
    for (size_t i = 0; i < flattener->bindings.count; i++) {
        const MaterialBinding *binding = &flattener->bindings.items[i];
        add_surfaces(compiler,
                     scene->geometries.items[flattener->geometries.items[binding->prototype]],
                     &flattener->prototypes.items[binding->prototype].shapes, &binding->inherited);
    }
    FlatScene *flat = compiler->flat;
    flat->instances.items[WORLD_INSTANCE].first_surface = (uint32_t)flat->surfaces.count;
    flat->instances_block_shadows = !(flat->features & FEATURE_TRANSMITTANCE);
    add_surfaces(compiler, scene->geometries.items[0], &flattener->world,
                 &(InheritedAttributes){0});
    return !compiler->has_failed;
}

/* In the order of add_all_surfaces. */
static bool label_all_surfaces(const Flattener *flattener)
{
    Compiler *compiler = flattener->compiler;
    const Scene *scene = compiler->scene;
    Labeler labeler = {.compiler = compiler};
    for (size_t i = 0; i < flattener->bindings.count; i++) {
        size_t prototype = flattener->bindings.items[i].prototype;
        add_surface_labels(&labeler,
                           scene->geometries.items[flattener->geometries.items[prototype]],
                           &flattener->prototypes.items[prototype].shapes);
    }
    add_surface_labels(&labeler, scene->geometries.items[0], &flattener->world);
    map_free(&labeler.first_part_by_mesh);
    return !compiler->has_failed && check_default_ids(compiler);
}

/* Likewise. */
static bool list_all_flows(const Flattener *flattener)
{
    Compiler *compiler = flattener->compiler;
    const Scene *scene = compiler->scene;
    FlowLister lister = {.compiler = compiler};
    for (size_t i = 0; i < flattener->bindings.count; i++) {
        size_t prototype = flattener->bindings.items[i].prototype;
        add_surface_flows(&lister, scene->geometries.items[flattener->geometries.items[prototype]],
                          &flattener->prototypes.items[prototype].shapes);
    }
    add_surface_flows(&lister, scene->geometries.items[0], &flattener->world);
    map_free(&lister.first_flow_by_shapes);
    return !compiler->has_failed;
}

static void add_totals(FlatScene *flat, const Prototypes *prototypes)
{
    for (size_t i = 0; i < prototypes->count; i++) {
        const Prototype *prototype = &prototypes->items[i];
        flat->placed_primitives += (uint64_t)prototype->copies * prototype->primitive_count;
    }
    flat->bounds = box_empty();
    for (size_t i = 0; i < flat->instance_bounds.count; i++) {
        flat->bounds = box_union(flat->bounds, flat->instance_bounds.items[i]);
    }
}

bool flatten_shapes(Compiler *compiler)
{
    FlatScene *flat = compiler->flat;
    Flattener flattener = {.compiler = compiler};
    bool is_good =
        build_prototypes(compiler, HAS_SHAPES, &flattener.prototypes, &flat->placement_count) &&
        merge_placements(compiler, &flattener.prototypes) && place_world(&flattener) &&
        add_all_surfaces(&flattener) &&
        (!has_labels(compiler->scene) || label_all_surfaces(&flattener)) &&
        list_all_flows(&flattener);
    if (is_good) {
        note_geometry_uses(flat, compiler->scene);
        is_good = add_movements(compiler, &flattener.moving);
        bound_smooth_glass(flat, compiler->scene);
        add_totals(flat, &flattener.prototypes);
    }
    prototypes_free(&flattener.prototypes);
    array_free(&flattener.geometries);
    array_free(&flattener.moving);
    array_free(&flattener.flattened);
    array_free(&flattener.planes);
    array_free(&flattener.world);
    array_free(&flattener.baked.shapes);
    array_free(&flattener.bindings);
    map_free(&flattener.surfaces_by_binding);
    return is_good;
}

static void place_lights_and_camera(Compiler *compiler, const Prototypes *prototypes, size_t index,
                                    const GraphicsState *state)
{
    const Prototype *prototype = &prototypes->items[index];
    for (size_t i = 0; i < prototype->world_only.count; i++) {
        PlacedNode placed = prototype->world_only.items[i];
        placed.state = graphics_state_compose(state, &placed.state);
        if (node_class(placed.node) == CLASS_LIGHT || placed.source) {
            array_push(&compiler->lights, placed);
        } else {
            compiler->camera_parent = placed.state.transform;
            compiler->camera_motion = placed.state.motion;
        }
    }
    for (size_t i = 0; i < prototype->placements.count; i++) {
        const Placement *placement = &prototype->placements.items[i];
        GraphicsState inner = graphics_state_compose(state, &placement->state);
        place_lights_and_camera(compiler, prototypes, placement->prototype, &inner);
    }
}

bool flatten_lights_and_camera(Compiler *compiler)
{
    Prototypes prototypes = {0};
    GraphicsState root = graphics_state_default();
    double placement_count = compiler->flat->placement_count;
    compiler->camera_parent = root.transform;
    bool is_good = build_prototypes(compiler, HAS_LIGHTS_OR_CAMERA, &prototypes, &placement_count);
    if (is_good) {
        place_lights_and_camera(compiler, &prototypes, prototypes.count - 1, &root);
    }
    prototypes_free(&prototypes);
    return is_good;
}
