#include "src/compile/geometry/prototypes.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/geometry/labels.h"
#include "src/compile/motion/node_motion.h"

/* In an animation, a model with this many vertices keeps its own grid, so that it is built only
 * once. */
enum { LARGE_MODEL = 2048 };

typedef struct {
    Compiler *compiler;
    NodeContents wanted;
    Prototypes *finished;
    Map prototype_by_item;
    bool is_animated;
} PrototypeBuilder;

/* A whole node, or one mesh of its model. */
typedef struct {
    const Node *node;
    size_t mesh; /* NONE for the whole */
    const MeshKeys *mesh_keys;
} GraphItem;

static bool is_quadric_shape(const Node *node)
{
    NodeType type = node_type(node);
    return type == NODE_SPHERE || type == NODE_CYLINDER || type == NODE_POINTS;
}

static void add_shape(const PrototypeBuilder *builder, Prototype *prototype, GraphItem item,
                      const GraphicsState *state)
{
    PlacedNode shape = {item.node, NULL, (uint32_t)item.mesh, *state, item.mesh_keys};
    if (has_model(item.node)) {
        shape.source = source_of_node(builder->compiler, item.node);
    }
    array_push(&prototype->shapes, shape);
    prototype->primitive_count += shape_primitive_count(&shape);
    prototype->has_quadrics |= is_quadric_shape(item.node);
}

static void add_node(PrototypeBuilder *builder, Prototype *prototype, const Node *node,
                     const GraphicsState *outer, bool is_top_level);
static void add_item(PrototypeBuilder *builder, Prototype *prototype, GraphItem item,
                     const GraphicsState *state, bool is_top_level);

static void add_model(PrototypeBuilder *builder, Prototype *prototype, const Node *node,
                      const GraphicsState *state)
{
    const Model *model = &source_of_node(builder->compiler, node)->asset->model;
    const ModelKeys *keys = model_keys(builder->compiler, node);
    for (size_t i = 0; i < model->placements.count; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        GraphicsState own = {transform_of_placement(placement),
                             {0},
                             {NONE, placement->part},
                             placement_motion(builder->compiler, keys, i)};
        GraphicsState inner = graphics_state_compose(state, &own);
        GraphItem item = {node, placement->mesh, mesh_keys(builder->compiler, keys, i)};
        add_item(builder, prototype, item, &inner, false);
    }
}

static void add_model_lights(PrototypeBuilder *builder, Prototype *prototype, const Node *node,
                             const GraphicsState *state)
{
    const ModelSource *source = source_of_node(builder->compiler, node);
    const Model *model = &source->asset->model;
    bool has_range = false;
    for (uint32_t i = 0; i < model->lights.count; i++) {
        array_push(&prototype->world_only, (PlacedNode){node, source, i, *state, NULL});
        has_range |= model->lights.items[i].has_range;
    }
    if (has_range) {
        description_warning(
            builder->compiler->description, node_property_place(node, PROP_LIGHTS),
            "ignored the 'range' of this file's lights; they fall off by the inverse square alone");
    }
}

/* The state includes the node's own transform. */
static void add_contents(PrototypeBuilder *builder, Prototype *prototype, GraphItem item,
                         const GraphicsState *state)
{
    if (node_type(item.node) == NODE_GROUP) {
        NodeList children = node_children(item.node);
        for (size_t i = 0; i < children.count; i++) {
            add_node(builder, prototype, children.items[i], state, false);
        }
    } else if (has_model(item.node) && item.mesh == NONE) {
        add_model(builder, prototype, item.node, state);
    } else {
        add_shape(builder, prototype, item, state);
    }
}

static void add_placement(PrototypeBuilder *builder, Prototype *prototype, GraphItem item,
                          const GraphicsState *state)
{
    uint64_t key[] = {(uintptr_t)item.node, item.mesh, item.mesh_keys ? item.mesh_keys->hash : 0};
    uint32_t index = 0;
    if (!map_find(&builder->prototype_by_item, key, sizeof key, &index)) {
        Prototype own = {.node = item.node};
        GraphicsState none = graphics_state_default();
        add_contents(builder, &own, item, &none);
        index = (uint32_t)builder->finished->count;
        array_push(builder->finished, own);
        map_put(&builder->prototype_by_item, key, sizeof key, index);
    }
    int height = builder->finished->items[index].height + 1;
    prototype->height = height > prototype->height ? height : prototype->height;
    array_push(&prototype->placements, (Placement){index, *state});
}

/* A mesh that a pose only moves has the same geometry in every pose, if it has one of its own. */
static bool is_mesh_shared(const PrototypeBuilder *builder, GraphItem item)
{
    const ModelSource *source = source_of_node(builder->compiler, item.node);
    const Asset *asset = source->asset;
    bool may_move = builder->is_animated && node_is_set(item.node, PROP_TIME) &&
                    asset->model.meshes.items[item.mesh].positions.count >= LARGE_MODEL;
    return asset->info.mesh_uses[item.mesh] > 1 || source->shares_file || may_move;
}

static bool needs_own_prototype(const PrototypeBuilder *builder, GraphItem item,
                                const GraphicsState *state, bool is_top_level)
{
    const Compiler *compiler = builder->compiler;
    const Node *node = item.node;
    if (animated_blurs(state->motion) || deforms_in_shutter(item.mesh_keys)) {
        return true;
    }
    if (is_quadric_shape(node) && !transform_is_similarity(&state->transform)) {
        return true;
    }
    if (item.mesh != NONE) {
        return is_mesh_shared(builder, item);
    }
    bool may_move =
        builder->is_animated &&
        (has_model(node) ? source_of_node(compiler, node)->asset->info.vertex_count >= LARGE_MODEL
                         : is_top_level && node_type(node) == NODE_GROUP);
    return may_move || (node_type(node) != NODE_SPHERE && count_uses(compiler, node) > 1);
}

static void add_item(PrototypeBuilder *builder, Prototype *prototype, GraphItem item,
                     const GraphicsState *state, bool is_top_level)
{
    if (needs_own_prototype(builder, item, state, is_top_level)) {
        add_placement(builder, prototype, item, state);
    } else {
        add_contents(builder, prototype, item, state);
    }
}

/* Every sphere is the unit one, so that all stretched spheres share a geometry. */
Transform innermost_transform(const Node *node, const ModelSource *source)
{
    if (!source) {
        return sphere_from_unit(node);
    }
    Asset *asset = source->at_rest;
    bool is_centered =
        node_type(node) == NODE_MESH && node_choice(node, PROP_ANCHOR) == CHOICE_ANCHOR_CENTER;
    return fit_transform(&asset->model, &asset->info, node_number(node, PROP_FIT), is_centered);
}

static void add_node(PrototypeBuilder *builder, Prototype *prototype, const Node *node,
                     const GraphicsState *outer, bool is_top_level)
{
    if (!(node_contents(builder->compiler, node) & builder->wanted)) {
        return;
    }
    if (node_class(node) != CLASS_SHAPE) {
        array_push(&prototype->world_only, (PlacedNode){.node = node, .state = *outer});
        return;
    }
    GraphicsState state = graphics_state_of_node(node, own_motion(builder->compiler, node), outer);
    if (node_type(node) == NODE_INSTANCE) {
        add_node(builder, prototype, node_node(node, PROP_OF), &state, is_top_level);
        return;
    }
    if (node_type(node) == NODE_PLANE) {
        array_push(&prototype->world_only, (PlacedNode){.node = node, .state = state});
        return;
    }
    if (node_type(node) == NODE_SPHERE || node_is_set(node, PROP_FIT)) {
        Compiler *compiler = builder->compiler;
        Transform first =
            innermost_transform(node, has_model(node) ? source_of_node(compiler, node) : NULL);
        graphics_state_prepend(&state, &first, innermost_motion(compiler, node));
    }
    if (builder->wanted == HAS_LIGHTS_OR_CAMERA && has_model(node)) {
        add_model_lights(builder, prototype, node, &state);
    } else {
        add_item(builder, prototype, (GraphItem){node, NONE, NULL}, &state, is_top_level);
    }
}

static bool check_heights(Compiler *compiler, const Prototypes *prototypes)
{
    for (size_t i = 0; i < prototypes->count; i++) {
        const Prototype *prototype = &prototypes->items[i];
        if (prototype->node && prototype->height >= MAX_NESTING) {
            return fail_too_deep(compiler, prototype->node);
        }
    }
    return true;
}

/* A group that has both shapes and lights is a prototype twice, and counts with its shapes. */
static bool counts_as_placement(const PrototypeBuilder *builder, const Prototype *prototype)
{
    return builder->wanted == HAS_SHAPES ||
           (prototype->node && !(node_contents(builder->compiler, prototype->node) & HAS_SHAPES));
}

static bool count_copies(const PrototypeBuilder *builder, double *placement_count)
{
    Prototype *prototypes = builder->finished->items;
    prototypes[builder->finished->count - 1].copies = 1;
    for (size_t i = builder->finished->count; i-- > 0;) {
        const Prototype *prototype = &prototypes[i];
        for (size_t j = 0; j < prototype->placements.count; j++) {
            prototypes[prototype->placements.items[j].prototype].copies += prototype->copies;
        }
        size_t each = counts_as_placement(builder, prototype) + prototype->world_only.count;
        *placement_count += prototype->copies * (double)each;
        if (*placement_count > MAX_PLACEMENTS && prototype->node) {
            return fail_at(builder->compiler, prototype->node,
                           "with every copy of this, the scene is past the limit of %d instances",
                           MAX_PLACEMENTS);
        }
    }
    return true;
}

bool build_prototypes(Compiler *compiler, NodeContents wanted, Prototypes *prototypes,
                      double *placement_count)
{
    PrototypeBuilder builder = {.compiler = compiler,
                                .wanted = wanted,
                                .finished = prototypes,
                                .is_animated = description_reads_frame(compiler->description)};
    Prototype world = {0};
    GraphicsState root = graphics_state_default();
    NodeList nodes = description_nodes(compiler->description);
    root.label.id = 0;
    for (size_t i = 0; i < nodes.count; i++) {
        root.label.id += takes_default_id(nodes.items[i]);
        add_node(&builder, &world, nodes.items[i], &root, true);
    }
    array_push(prototypes, world);
    map_free(&builder.prototype_by_item);
    return !compiler->has_failed && check_heights(compiler, prototypes) &&
           count_copies(&builder, placement_count);
}

/* A mesh that deforms is the only shape of its prototype. */
bool is_placement_blurred(const Prototype *placed, const GraphicsState *state)
{
    return animated_blurs(state->motion) ||
           (placed->shapes.count == 1 && deforms_in_shutter(placed->shapes.items[0].mesh_keys));
}

void append_placed_nodes(PlacedNodes *target, const PlacedNodes *nodes, const GraphicsState *state)
{
    for (size_t i = 0; i < nodes->count; i++) {
        PlacedNode node = nodes->items[i];
        node.state = graphics_state_compose(state, &node.state);
        array_push(target, node);
    }
}

void prototypes_free(Prototypes *prototypes)
{
    for (size_t i = 0; i < prototypes->count; i++) {
        array_free(&prototypes->items[i].shapes);
        array_free(&prototypes->items[i].world_only);
        array_free(&prototypes->items[i].placements);
    }
    array_free(prototypes);
}
