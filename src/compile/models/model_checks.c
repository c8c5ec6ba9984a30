#include "src/compile/models/model_checks.h"

#include "src/compile/models/model_size.h"
#include "src/compile/shading/names.h"

static bool has_material(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        for (size_t j = 0; j < mesh->materials.count; j++) {
            if (name_matches(mesh->materials.items[j].name, name)) {
                return true;
            }
        }
    }
    return false;
}

static bool check_mesh(Compiler *compiler, const Node *node, const Model *model)
{
    if (model_triangle_count(model) == 0) {
        return fail_at_property(
            compiler, node, PROP_FILE, "%s has no faces%s", node_string(node, PROP_FILE),
            model_vertex_count(model) > 0 ? "; draw a point cloud with 'points'" : "");
    }
    NamedNodes replacements = node_named_nodes(node, PROP_MATERIALS);
    for (size_t i = 0; i < replacements.count; i++) {
        if (!has_material(model, replacements.items[i].name)) {
            return fail_at_property(
                compiler, node, PROP_MATERIALS,
                "%s has no material named \"%s\"; --check lists those that it has",
                node_string(node, PROP_FILE), replacements.items[i].name);
        }
    }
    return true;
}

static bool check_points(Compiler *compiler, const Node *node, const Model *model)
{
    size_t points = model_vertex_count(model);
    size_t colors = node_vectors(node, PROP_COLORS).count;
    if (points == 0) {
        return fail_at_property(compiler, node, PROP_FILE, "%s has no points",
                                node_string(node, PROP_FILE));
    }
    if (colors > 1 && (colors != points || model->meshes.count > 1)) {
        return fail_at_property(
            compiler, node, PROP_COLORS,
            "'colors' needs one colour, or one for each of the %zu points, but has %zu", points,
            colors);
    }
    return true;
}

void warn_if_far_from_origin(Compiler *compiler, const Node *node, const Model *model)
{
    /* At this many sizes away, floats have only about a thousand steps across the mesh. */
    const float too_far = 1e4f;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const MeshAttribute *positions = &model->meshes.items[i].positions;
        Box box = box_empty();
        for (size_t j = 0; j < positions->count; j++) {
            Vec3 position = ((const Vec3 *)positions->values)[j];
            box = box_union(box, box_between(position, position));
        }
        if (positions->count > 1 && box_reach(box) > too_far * max_component(box_size(box))) {
            description_warning(
                compiler->description, node_property_place(node, PROP_FILE),
                "this lies so far from the origin, for its size, that floats lose its "
                "detail; move it nearer in the file itself");
        }
    }
}

bool check_model_use(Compiler *compiler, const Node *node, const Model *model)
{
    return node_type(node) == NODE_MESH ? check_mesh(compiler, node, model)
                                        : check_points(compiler, node, model);
}
