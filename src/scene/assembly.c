#include "src/scene/assembly.h"

#include "src/scene/bake.h"
#include "src/scene/survey.h"

/* In an animation, a mesh this large keeps its own grid, so that it is built only once. */
enum { LARGE_MESH = 4096 };

typedef struct {
    Compiler *compiler;
    Assemblies *finished;
    Map assembly_by_node;
    bool is_animated;
} Assembler;

Context context_none(void)
{
    return (Context){.transform = transform_identity()};
}

Context context_within(const Context *outer, const Context *inner)
{
    return (Context){transform_compose(&outer->transform, &inner->transform),
                     inner->material ? inner->material : outer->material,
                     inner->is_hidden || outer->is_hidden};
}

/* A shape's own material is not handed down: it outranks its file's, which a group's does not. */
static Context context_of_node(const Node *node, const Context *outer)
{
    bool is_container = node_type(node) == NODE_GROUP || node_type(node) == NODE_INSTANCE;
    Context own = {transform_of_node(node), is_container ? node_node(node, PROP_MATERIAL) : NULL,
                   !node_bool(node, PROP_VISIBLE)};
    return context_within(outer, &own);
}

static void add_shape(const Assembler *assembler, Assembly *assembly, const Node *node,
                      Context context)
{
    Part part = {node, NULL, context};
    if (node_type(node) == NODE_MESH) {
        part.source = source_of_mesh(assembler->compiler, node);
    }
    array_push(&assembly->shapes, part);
    assembly->primitive_count += part_primitive_count(&part);
    assembly->has_spheres |= node_type(node) == NODE_SPHERE;
}

static void add_node(Assembler *assembler, Assembly *assembly, const Node *node,
                     const Context *outer, bool is_outermost);

/* The context includes the node's own transform. */
static void add_contents(Assembler *assembler, Assembly *assembly, const Node *node,
                         const Context *context)
{
    if (node_type(node) != NODE_GROUP) {
        add_shape(assembler, assembly, node, *context);
        return;
    }
    NodeList children = node_children(node);
    for (size_t i = 0; i < children.count; i++) {
        add_node(assembler, assembly, children.items[i], context, false);
    }
}

static void add_placement(Assembler *assembler, Assembly *assembly, const Node *node,
                          const Context *context)
{
    uint32_t index = 0;
    if (!map_find(&assembler->assembly_by_node, &node, sizeof node, &index)) {
        Assembly own = {.node = node};
        Context none = context_none();
        add_contents(assembler, &own, node, &none);
        index = (uint32_t)assembler->finished->count;
        array_push(assembler->finished, own);
        map_put(&assembler->assembly_by_node, &node, sizeof node, index);
    }
    int height = assembler->finished->items[index].height + 1;
    assembly->height = height > assembly->height ? height : assembly->height;
    array_push(&assembly->placements, (Placement){index, *context});
}

static bool needs_own_assembly(const Assembler *assembler, const Node *node, const Context *context,
                               bool is_outermost)
{
    const Compiler *compiler = assembler->compiler;
    switch (node_type(node)) {
    case NODE_SPHERE:
        return !transform_is_similarity(&context->transform);
    case NODE_BOX:
        return count_uses(compiler, node) > 1;
    case NODE_MESH:
        return count_uses(compiler, node) > 1 ||
               (assembler->is_animated &&
                source_of_mesh(compiler, node)->mesh->triangle_count >= LARGE_MESH);
    case NODE_GROUP:
        return count_uses(compiler, node) > 1 || (assembler->is_animated && is_outermost);
    default:
        return false;
    }
}

static void add_node(Assembler *assembler, Assembly *assembly, const Node *node,
                     const Context *outer, bool is_outermost)
{
    if (node_class(node) != CLASS_SHAPE) {
        if (node_class(node) == CLASS_LIGHT ||
            node == document_camera(assembler->compiler->document)) {
            array_push(&assembly->fixtures, (Part){node, NULL, *outer});
        }
        return;
    }
    Context context = context_of_node(node, outer);
    if (node_type(node) == NODE_INSTANCE) {
        add_node(assembler, assembly, node_node(node, PROP_OF), &context, is_outermost);
        return;
    }
    if (node_type(node) == NODE_PLANE) {
        array_push(&assembly->fixtures, (Part){node, NULL, context});
        return;
    }
    if (node_type(node) == NODE_SPHERE) {
        /* Every sphere is the unit one, so that all stretched spheres share a geometry. */
        Transform from_unit = sphere_from_unit(node);
        context.transform = transform_compose(&context.transform, &from_unit);
    }
    if (needs_own_assembly(assembler, node, &context, is_outermost)) {
        add_placement(assembler, assembly, node, &context);
    } else {
        add_contents(assembler, assembly, node, &context);
    }
}

bool assemble_scene(Compiler *compiler, Assemblies *assemblies)
{
    Assembler assembler = {compiler, assemblies, {0}, document_reads_frame(compiler->document)};
    Assembly world = {0};
    Context none = context_none();
    NodeList nodes = document_nodes(compiler->document);
    for (size_t i = 0; i < nodes.count; i++) {
        add_node(&assembler, &world, nodes.items[i], &none, true);
    }
    array_push(assemblies, world);
    map_free(&assembler.assembly_by_node);
    for (size_t i = 0; i < assemblies->count; i++) {
        const Assembly *assembly = &assemblies->items[i];
        if (assembly->node && assembly->height >= MAX_NESTING) {
            return fail_at(compiler, assembly->node,
                           "groups and instances are nested more than %d deep", MAX_NESTING);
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
