#include "src/import/gltf/accessor.h"
#include "src/import/gltf/parts.h"

/* Without any, each is the identity. */
static void read_inverse_bind_matrices(Gltf *gltf, json_t *json, RigSkin *skin)
{
    Accessor accessor = gltf_accessor(gltf, json, "inverseBindMatrices", 16, 16);
    if (accessor.json && accessor.count < skin->joint_count) {
        gltf_set_error(gltf, json, "inverseBindMatrices", "there are %u for %u joints",
                       accessor.count, skin->joint_count);
        return;
    }
    float *values = accessor_floats(&accessor, (Selection){NULL, skin->joint_count}, 16);
    for (size_t i = 0; i < skin->joint_count; i++) {
        double columns[16];
        for (size_t j = 0; j < 16; j++) {
            columns[j] = (double)values[16 * i + j];
        }
        skin->inverse_bind_matrices[i] =
            accessor.json ? affine_of_columns(columns) : AFFINE_IDENTITY;
    }
    release(values);
}

static RigSkin read_skin(Gltf *gltf, json_t *json)
{
    Arena *arena = &gltf->rig->arena;
    json_t *joints = gltf_array(gltf, json, "joints");
    RigSkin skin = {.joint_count = (uint32_t)json_array_size(joints)};
    skin.nodes = arena_allocate(arena, skin.joint_count * sizeof *skin.nodes);
    skin.inverse_bind_matrices = arena_allocate(arena, skin.joint_count * sizeof(Affine));
    for (size_t i = 0; i < skin.joint_count; i++) {
        skin.nodes[i] = gltf_index_at(gltf, joints, i, gltf_list(gltf, "nodes"));
    }
    read_inverse_bind_matrices(gltf, json, &skin);
    return skin;
}

/* A node that skins a primitive, or morphs it its own way, needs a copy of the vertices. */
static void check_deformed_node(Gltf *gltf, json_t *json, const RigNode *node)
{
    const Rig *rig = gltf->rig;
    for (size_t i = 0; i < node->primitive_count; i++) {
        const RigPrimitive *primitive = &rig->primitives.items[node->first_primitive + i];
        bool is_skinned = node->skin != MESH_NONE && primitive->influences;
        if (is_skinned && primitive->joints_needed > rig->skins.items[node->skin].joint_count) {
            gltf_set_error(gltf, json, "skin",
                           "the mesh uses joint %u, but the skin has %u, counted from 0",
                           primitive->joints_needed - 1, rig->skins.items[node->skin].joint_count);
        }
        if (is_skinned || json_object_get(json, "weights")) {
            gltf_claim(gltf, json, 6.0 * sizeof(float) * primitive->mesh.positions.count);
        }
    }
}

bool gltf_read_skins(Gltf *gltf)
{
    Rig *rig = gltf->rig;
    json_t *skins = gltf_list(gltf, "skins");
    for (size_t i = 0; i < json_array_size(skins); i++) {
        array_push(&rig->skins, (RigSkin){0});
    }
    for (size_t i = 0; i < rig->shown.count; i++) {
        RigNode *node = &rig->nodes.items[rig->shown.items[i]];
        json_t *json = json_array_get(gltf_list(gltf, "nodes"), rig->shown.items[i]);
        uint32_t index =
            node->primitive_count > 0 ? gltf_index(gltf, json, "skin", skins) : MESH_NONE;
        if (index != MESH_NONE) {
            RigSkin *skin = &rig->skins.items[index];
            *skin = skin->nodes ? *skin : read_skin(gltf, json_array_get(skins, index));
            node->skin = skin->joint_count > 0 ? index : MESH_NONE;
        }
        check_deformed_node(gltf, json, node);
    }
    return !gltf->has_failed;
}
