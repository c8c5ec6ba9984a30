#include "src/compile/geometry/assembly.h"

#include "src/compile/geometry/bake.h"
#include "src/compile/models/model_size.h"
#include "src/compile/survey.h"

/* In an animation, a model with this many vertices keeps its own grid, so that it is built only
 * once. */
enum { LARGE_MODEL = 2048 };

typedef struct {
    Compiler *compiler;
    Assemblies *finished;
    Map assembly_by_subject;
    bool is_animated;
} Assembler;

/* A whole node, or one mesh of its model. */
typedef struct {
    const Node *node;
    size_t mesh; /* NONE for the whole */
} Subject;

static bool is_round(const Node *node)
{
    NodeType type = node_type(node);
    return type == NODE_SPHERE || type == NODE_CYLINDER || type == NODE_POINTS;
}

static void add_shape(const Assembler *assembler, Assembly *assembly, Subject subject,
                      const Context *context)
{
    Part part = {subject.node, NULL, (uint32_t)subject.mesh, *context};
    if (has_model(subject.node)) {
        part.source = source_of_node(assembler->compiler, subject.node);
    }
    array_push(&assembly->shapes, part);
    assembly->primitive_count += part_primitive_count(&part);
    assembly->has_round |= is_round(subject.node);
}

static void add_node(Assembler *assembler, Assembly *assembly, const Node *node,
                     const Context *outer, bool is_outermost);
static void add_subject(Assembler *assembler, Assembly *assembly, Subject subject,
                        const Context *context, bool is_outermost);

static void add_model(Assembler *assembler, Assembly *assembly, const Node *node,
                      const Context *context)
{
    const Model *model = source_of_node(assembler->compiler, node)->model;
    for (size_t i = 0; i < model->placements.count; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        Context own = {transform_of_placement(placement), {0}};
        Context inner = context_within(context, &own);
        add_subject(assembler, assembly, (Subject){node, placement->mesh}, &inner, false);
    }
}

/* The context includes the node's own transform. */
static void add_contents(Assembler *assembler, Assembly *assembly, Subject subject,
                         const Context *context)
{
    if (node_type(subject.node) == NODE_GROUP) {
        NodeList children = node_children(subject.node);
        for (size_t i = 0; i < children.count; i++) {
            add_node(assembler, assembly, children.items[i], context, false);
        }
    } else if (has_model(subject.node) && subject.mesh == NONE) {
        add_model(assembler, assembly, subject.node, context);
    } else {
        add_shape(assembler, assembly, subject, context);
    }
}

static void add_placement(Assembler *assembler, Assembly *assembly, Subject subject,
                          const Context *context)
{
    uint32_t index = 0;
    if (!map_find(&assembler->assembly_by_subject, &subject, sizeof subject, &index)) {
        Assembly own = {.node = subject.node};
        Context none = context_none();
        add_contents(assembler, &own, subject, &none);
        index = (uint32_t)assembler->finished->count;
        array_push(assembler->finished, own);
        map_put(&assembler->assembly_by_subject, &subject, sizeof subject, index);
    }
    int height = assembler->finished->items[index].height + 1;
    assembly->height = height > assembly->height ? height : assembly->height;
    array_push(&assembly->placements, (Placement){index, *context});
}

static bool needs_own_assembly(const Assembler *assembler, Subject subject, const Context *context,
                               bool is_outermost)
{
    const Compiler *compiler = assembler->compiler;
    const Node *node = subject.node;
    if (is_round(node) && !transform_is_similarity(&context->transform)) {
        return true;
    }
    if (subject.mesh != NONE) {
        return source_of_node(compiler, node)->mesh_uses[subject.mesh] > 1;
    }
    bool may_move =
        assembler->is_animated &&
        (has_model(node) ? model_vertex_count(source_of_node(compiler, node)->model) >= LARGE_MODEL
                         : is_outermost && node_type(node) == NODE_GROUP);
    return may_move || (node_type(node) != NODE_SPHERE && count_uses(compiler, node) > 1);
}

static void add_subject(Assembler *assembler, Assembly *assembly, Subject subject,
                        const Context *context, bool is_outermost)
{
    if (needs_own_assembly(assembler, subject, context, is_outermost)) {
        add_placement(assembler, assembly, subject, context);
    } else {
        add_contents(assembler, assembly, subject, context);
    }
}

static void add_node(Assembler *assembler, Assembly *assembly, const Node *node,
                     const Context *outer, bool is_outermost)
{
    if (node_class(node) != CLASS_SHAPE) {
        if (node_class(node) == CLASS_LIGHT ||
            node == description_camera(assembler->compiler->description)) {
            array_push(&assembly->fixtures, (Part){.node = node, .context = *outer});
        }
        return;
    }
    Context context = context_of_node(node, outer);
    if (node_type(node) == NODE_INSTANCE) {
        add_node(assembler, assembly, node_node(node, PROP_OF), &context, is_outermost);
        return;
    }
    if (node_type(node) == NODE_PLANE) {
        array_push(&assembly->fixtures, (Part){.node = node, .context = context});
        return;
    }
    /* Every sphere is the unit one, so that all stretched spheres share a geometry. */
    if (node_type(node) == NODE_SPHERE || node_is_set(node, PROP_FIT)) {
        Transform first = node_type(node) == NODE_SPHERE
                              ? sphere_from_unit(node)
                              : fitting_transform(source_of_node(assembler->compiler, node),
                                                  node_number(node, PROP_FIT));
        context.transform = transform_compose(&context.transform, &first);
    }
    add_subject(assembler, assembly, (Subject){node, NONE}, &context, is_outermost);
}

bool assemble_scene(Compiler *compiler, Assemblies *assemblies)
{
    Assembler assembler = {
        compiler, assemblies, {0}, description_reads_frame(compiler->description)};
    Assembly world = {0};
    Context none = context_none();
    NodeList nodes = description_nodes(compiler->description);
    for (size_t i = 0; i < nodes.count; i++) {
        add_node(&assembler, &world, nodes.items[i], &none, true);
    }
    array_push(assemblies, world);
    map_free(&assembler.assembly_by_subject);
    for (size_t i = 0; i < assemblies->count; i++) {
        const Assembly *assembly = &assemblies->items[i];
        if (assembly->node && assembly->height >= MAX_NESTING) {
            return fail_too_deep(compiler, assembly->node);
        }
    }
    return true;
}

void assemblies_free(Assemblies *assemblies)
{
    for (size_t i = 0; i < assemblies->count; i++) {
        array_free(&assemblies->items[i].shapes);
        array_free(&assemblies->items[i].fixtures);
        array_free(&assemblies->items[i].placements);
    }
    array_free(assemblies);
}
