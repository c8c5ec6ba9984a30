/* The tree of nodes, and the scene's part of it. */
#include "src/import/gltf/parts.h"

static void read_transform(Gltf *gltf, json_t *json, RigNode *node)
{
    node->trs = TRS_IDENTITY;
    gltf_numbers(gltf, json, "translation", node->trs.translation, 3);
    gltf_numbers(gltf, json, "rotation", node->trs.rotation, 4);
    gltf_numbers(gltf, json, "scale", node->trs.scale, 3);
    double columns[16];
    if (!gltf_numbers(gltf, json, "matrix", columns, 16)) {
        return;
    }
    /* Some exporters write the identity even on a node that has the parts above, or is animated. */
    Affine matrix = affine_of_columns(columns);
    bool is_identity = true;
    for (int i = 0; i < 12; i++) {
        is_identity &= matrix.m[i / 4][i % 4] == (i / 4 == i % 4);
    }
    if (!is_identity) {
        node->matrix = arena_allocate(&gltf->rig->arena, sizeof matrix);
        *node->matrix = matrix;
    }
}

static json_t *children_of(Gltf *gltf, uint32_t node)
{
    return gltf_array(gltf, json_array_get(gltf_list(gltf, "nodes"), node), "children");
}

static void link_children(Gltf *gltf, uint32_t parent)
{
    json_t *children = children_of(gltf, parent);
    for (size_t i = 0; i < json_array_size(children); i++) {
        uint32_t child = gltf_index_at(gltf, children, i, gltf_list(gltf, "nodes"));
        if (child == MESH_NONE) {
            return;
        }
        if (gltf->rig->nodes.items[child].parent != MESH_NONE) {
            gltf_set_error(gltf, children, NULL, "node %u has two parents", child);
        }
        gltf->rig->nodes.items[child].parent = parent;
    }
}

static uint32_t child_at(json_t *children, size_t position)
{
    return (uint32_t)json_real_value(json_array_get(children, position));
}

static void order_subtree(Gltf *gltf, uint32_t node, int depth, bool *is_ordered)
{
    if (depth > MODEL_MAX_DEPTH) {
        gltf_set_error(gltf, json_array_get(gltf_list(gltf, "nodes"), node), NULL,
                       "the nodes are nested deeper than the limit of %d", MODEL_MAX_DEPTH);
        return;
    }
    is_ordered[node] = true;
    array_push(&gltf->rig->parents_first, node);
    json_t *children = children_of(gltf, node);
    for (size_t i = 0; i < json_array_size(children); i++) {
        order_subtree(gltf, child_at(children, i), depth + 1, is_ordered);
    }
}

/* No node has two parents, so one that no root leads to is in a cycle, or hangs from one. */
static bool order_nodes(Gltf *gltf)
{
    const Rig *rig = gltf->rig;
    bool *is_ordered = gltf_temporary(gltf, rig->nodes.count, sizeof *is_ordered);
    for (uint32_t i = 0; i < rig->nodes.count; i++) {
        if (rig->nodes.items[i].parent == MESH_NONE) {
            order_subtree(gltf, i, 1, is_ordered);
        }
    }
    for (uint32_t i = 0; i < rig->nodes.count && !gltf->has_failed; i++) {
        if (!is_ordered[i]) {
            uint32_t node = i;
            for (size_t step = 0; step < rig->nodes.count; step++) {
                node = rig->nodes.items[node].parent;
            }
            gltf_set_error(gltf, children_of(gltf, node), NULL, "node %u contains itself", node);
        }
    }
    return !gltf->has_failed;
}

typedef struct {
    Gltf *gltf;
    NodeIndices *cameras;
    bool *is_visited;
} SceneWalk;

/* KHR_node_visibility hides a subtree's meshes and lights, but leaves its cameras. */
static void visit(SceneWalk *walk, uint32_t node, bool is_visible)
{
    Gltf *gltf = walk->gltf;
    if (gltf->has_failed || walk->is_visited[node]) {
        return;
    }
    walk->is_visited[node] = true;
    json_t *json = json_array_get(gltf_list(gltf, "nodes"), node);
    is_visible &=
        gltf_bool(gltf, gltf_extension(gltf, json, "KHR_node_visibility"), "visible", true);
    if (is_visible) {
        array_push(&gltf->rig->shown, node);
    }
    if (gltf_follow(gltf, json, "camera", "cameras")) {
        array_push(walk->cameras, node);
    }
    json_t *children = children_of(gltf, node);
    for (size_t i = 0; i < json_array_size(children); i++) {
        visit(walk, child_at(children, i), is_visible);
    }
}

/* The default scene, or else the first; or in a file with no scene, every node. */
static bool walk_scene(Gltf *gltf, NodeIndices *cameras)
{
    const Rig *rig = gltf->rig;
    SceneWalk walk = {gltf, cameras, gltf_temporary(gltf, rig->nodes.count, sizeof(bool))};
    json_t *scene = json_array_get(gltf_list(gltf, "scenes"), 0);
    if (scene && json_is_real(json_object_get(gltf->root, "scene"))) {
        scene = gltf_follow(gltf, gltf->root, "scene", "scenes");
    }
    json_t *roots = gltf_array(gltf, scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        visit(&walk, gltf_index_at(gltf, roots, i, gltf_list(gltf, "nodes")), true);
    }
    for (size_t i = 0; !scene && i < rig->parents_first.count; i++) {
        visit(&walk, rig->parents_first.items[i], true);
    }
    return !gltf->has_failed;
}

static bool check_transforms(Gltf *gltf)
{
    const Rig *rig = gltf->rig;
    Affine *to_model = rig_rest_transforms(rig);
    for (size_t i = 0; i < rig->shown.count; i++) {
        uint32_t node = rig->shown.items[i];
        if (!affine_is_finite(&to_model[node])) {
            gltf_set_error(gltf, json_array_get(gltf_list(gltf, "nodes"), node), NULL,
                           "the node's transform is too large");
        }
    }
    release(to_model);
    return !gltf->has_failed;
}

bool gltf_read_nodes(Gltf *gltf, NodeIndices *cameras)
{
    json_t *nodes = gltf_list(gltf, "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *json = json_array_get(nodes, i);
        RigNode node = {.name = gltf_copy_name(gltf, json),
                        .parent = MESH_NONE,
                        .skin = MESH_NONE,
                        .light = MESH_NONE,
                        .instance_count = 1};
        read_transform(gltf, json, &node);
        array_push(&gltf->rig->nodes, node);
    }
    for (uint32_t i = 0; i < json_array_size(nodes); i++) {
        link_children(gltf, i);
    }
    return !gltf->has_failed && order_nodes(gltf) && walk_scene(gltf, cameras) &&
           check_transforms(gltf);
}
