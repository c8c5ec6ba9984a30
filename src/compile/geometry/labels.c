#include "src/compile/geometry/labels.h"

#include "src/base/memory.h"
#include "src/compile/geometry/bake_mesh.h"
#include "src/compile/references.h"

bool has_labels(const Scene *scene)
{
    return scene->film.aovs & AOV_ANY_LABEL;
}

bool takes_default_id(const Node *top_level_node)
{
    return node_class(top_level_node) == CLASS_SHAPE;
}

uint64_t hash_labels(uint64_t hash, const Compiler *compiler)
{
    NodeList nodes = description_nodes(compiler->description);
    uint32_t aovs = compiler->scene->film.aovs & AOV_ANY_LABEL;
    hash = hash_bytes(hash, &aovs, sizeof aovs);
    for (size_t i = 0; i < nodes.count; i++) {
        if (takes_default_id(nodes.items[i])) {
            bool has_shapes = node_contents(compiler, nodes.items[i]) & HAS_SHAPES;
            hash = hash_bytes(hash, &has_shapes, sizeof has_shapes);
        }
    }
    return hash;
}

bool check_default_ids(Compiler *compiler)
{
    NodeList nodes = description_nodes(compiler->description);
    size_t id = 0;
    for (size_t i = 0; (compiler->scene->film.aovs & AOV_ID) && i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        if (takes_default_id(node) && ++id > MAX_LABEL && !node_is_set(node, PROP_ID)) {
            return fail_at(compiler, node,
                           "this would have the id %zu, past the limit of %d; give it an 'id'", id,
                           MAX_LABEL);
        }
    }
    return true;
}

static uint32_t *parts_in_file_order(const Mesh *mesh)
{
    uint32_t *parts = allocate(mesh->triangle_count, sizeof *parts);
    size_t next = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        next += next < mesh->parts.count && mesh->parts.items[next].first_triangle == i;
        parts[i] = mesh->parts.items[next - 1].part;
    }
    return parts;
}

/* Lists the parts of a mesh's triangles as they are baked, once for all its uses, and gives the
 * place of the first. */
static uint32_t list_triangle_parts(Labeler *labeler, const Mesh *mesh)
{
    FlatScene *flat = labeler->compiler->flat;
    uint32_t first = (uint32_t)flat->triangle_parts.count;
    if (map_find(&labeler->first_part_by_mesh, &mesh, sizeof mesh, &first)) {
        return first;
    }
    map_put(&labeler->first_part_by_mesh, &mesh, sizeof mesh, first);
    uint32_t *parts = parts_in_file_order(mesh);
    uint32_t *order = baked_triangle_order(mesh);
    uint32_t *listed = array_extend(&flat->triangle_parts, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        listed[i] = parts[order[i]];
    }
    release(order);
    release(parts);
    return first;
}

static void check_parts(Compiler *compiler, const PlacedNode *shape, const Mesh *mesh)
{
    for (size_t i = 0; i < mesh->parts.count && !compiler->has_failed; i++) {
        if (mesh->parts.items[i].part > MAX_LABEL) {
            fail_at(compiler, shape->node, "this file is past the limit of %d parts", MAX_LABEL);
            compiler->has_failed = true;
        }
    }
}

/* For the shape's first run. */
static SurfaceLabel label_of_shape(Labeler *labeler, const PlacedNode *shape)
{
    SurfaceLabel label = {shape->state.label, NONE};
    if (node_type(shape->node) != NODE_MESH || !(labeler->compiler->scene->film.aovs & AOV_PART)) {
        return label;
    }
    const Mesh *mesh = mesh_of_shape(shape);
    check_parts(labeler->compiler, shape, mesh);
    if (mesh->parts.count == 1) {
        label.label.part = mesh->parts.items[0].part;
    } else if (mesh->parts.count > 1) {
        label.first_part = list_triangle_parts(labeler, mesh);
    }
    return label;
}

void add_surface_labels(Labeler *labeler, const BakedGeometry *geometry, const PlacedNodes *shapes)
{
    const PrimitiveRun *runs = geometry->runs.items;
    SurfaceLabel label = {0};
    for (size_t i = 0; i < geometry->runs.count; i++) {
        if (i == 0 || runs[i].shape != runs[i - 1].shape) {
            label = label_of_shape(labeler, &shapes->items[runs[i].shape]);
        } else if (label.first_part != NONE) {
            label.first_part += runs[i - 1].primitive_count;
        }
        array_push(&labeler->compiler->flat->surface_labels, label);
    }
}
