#include "src/compile/models/model_checks.h"

#include "src/compile/shading/names.h"
#include "src/import/rig/rig.h"

/* One that only another variant uses counts too, so that a scene may switch between them. */
static bool has_material(const Model *model, const char *name)
{
    for (size_t i = 0; model->rig && i < model->rig->materials.count; i++) {
        if (name_matches(model->rig->materials.items[i].name, name)) {
            return true;
        }
    }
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

static bool check_mesh(Compiler *compiler, const Node *node, const Asset *asset)
{
    bool brings_lights = node_bool(node, PROP_LIGHTS) && asset->model.lights.count > 0;
    if (asset->info.triangle_count == 0 && !asset->info.has_points_or_lines && !brings_lights) {
        return fail_at_property(
            compiler, node, PROP_FILE, "%s has no faces%s", node_string(node, PROP_FILE),
            asset->info.vertex_count > 0 ? "; draw a point cloud with 'points'" : "");
    }
    NamedNodes replacements = node_named_nodes(node, PROP_MATERIALS);
    for (size_t i = 0; i < replacements.count; i++) {
        if (!has_material(&asset->model, replacements.items[i].name)) {
            return fail_at_property(
                compiler, node, PROP_MATERIALS,
                "%s has no material named \"%s\"; --check lists those that it has",
                node_string(node, PROP_FILE), replacements.items[i].name);
        }
    }
    return true;
}

static bool check_points(Compiler *compiler, const Node *node, const Asset *asset)
{
    size_t points = asset->info.vertex_count;
    size_t colors = node_vectors(node, PROP_COLORS).count;
    if (points == 0) {
        return fail_at_property(compiler, node, PROP_FILE, "%s has no points",
                                node_string(node, PROP_FILE));
    }
    if (colors > 1 && (colors != points || asset->model.meshes.count > 1)) {
        return fail_at_property(
            compiler, node, PROP_COLORS,
            "'colors' needs one colour, or one for each of the %zu points, but has %zu", points,
            colors);
    }
    return true;
}

bool check_models(Compiler *compiler)
{
    bool is_good = true;
    for (size_t i = 0; is_good && i < compiler->references.models.count; i++) {
        ModelNode model = compiler->references.models.items[i];
        is_good = node_type(model.node) == NODE_MESH
                      ? check_mesh(compiler, model.node, model.source->at_rest)
                      : check_points(compiler, model.node, model.source->asset);
    }
    return is_good;
}
