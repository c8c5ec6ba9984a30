/* Makes a Model of a rig: samples the animation, multiplies out the nodes, and deforms meshes. */
#include <math.h>
#include <string.h>

#include "src/base/map.h"
#include "src/import/rig/deform.h"
#include "src/import/rig/keyframes.h"

typedef struct {
    Affine *joints; /* NULL until a node needs them */
    Affine to_model;
    uint64_t key;
} PosedSkin;

typedef struct {
    const Rig *rig;
    RigPose pose;
    Model *model;
    Affine *to_model; /* of each node */
    double *weights;
    PosedSkin *skins;
    Map mesh_by_key;
    bool is_finite;
} Poser;

static Trs *rest_trs(const Rig *rig)
{
    Trs *local = allocate(rig->nodes.count, sizeof *local);
    for (size_t i = 0; i < rig->nodes.count; i++) {
        local[i] = rig->nodes.items[i].trs;
    }
    return local;
}

static void play_animation(const Rig *rig, RigPose pose, Trs *local, double *weights)
{
    const RigAnimation *animation = &rig->animations.items[pose.animation];
    for (size_t i = 0; i < animation->channels.count; i++) {
        const RigChannel *channel = &animation->channels.items[i];
        Trs *trs = &local[channel->node];
        double *const targets[] = {
            [RIG_TRANSLATION] = trs->translation,
            [RIG_ROTATION] = trs->rotation,
            [RIG_SCALE] = trs->scale,
            [RIG_WEIGHTS] = weights + rig->nodes.items[channel->node].first_weight,
        };
        sample_channel(channel, pose.time, targets[channel->property]);
    }
}

static Affine *node_transforms(const Rig *rig, const RigPose *pose, double *weights)
{
    Trs *local = rest_trs(rig);
    if (pose && pose->animation != MESH_NONE) {
        play_animation(rig, *pose, local, weights);
    }
    Affine *to_model = allocate(rig->nodes.count, sizeof *to_model);
    for (size_t i = 0; i < rig->parents_first.count; i++) {
        uint32_t index = rig->parents_first.items[i];
        const RigNode *node = &rig->nodes.items[index];
        Affine own = node->matrix ? *node->matrix : affine_of_trs(&local[index]);
        to_model[index] =
            node->parent == MESH_NONE ? own : affine_compose(&to_model[node->parent], &own);
    }
    release(local);
    return to_model;
}

Affine *rig_rest_transforms(const Rig *rig)
{
    return node_transforms(rig, NULL, NULL);
}

/* The joints alone place a skinned mesh. If they mirror it, that mirroring is moved into its
 * placement, which keeps the faces' fronts outward. */
static const PosedSkin *pose_skin(Poser *poser, uint32_t index)
{
    const RigSkin *skin = &poser->rig->skins.items[index];
    PosedSkin *posed = &poser->skins[index];
    if (posed->joints) {
        return posed;
    }
    posed->joints = allocate(skin->joint_count, sizeof(Affine));
    size_t mirrored = 0;
    for (size_t i = 0; i < skin->joint_count; i++) {
        posed->joints[i] =
            affine_compose(&poser->to_model[skin->nodes[i]], &skin->inverse_bind_matrices[i]);
        mirrored += affine_determinant(&posed->joints[i]) < 0;
    }
    posed->to_model = AFFINE_IDENTITY;
    if (2 * mirrored > skin->joint_count) {
        posed->to_model.m[0][0] = -1;
        for (size_t i = 0; i < skin->joint_count; i++) {
            posed->joints[i] = affine_compose(&posed->to_model, &posed->joints[i]);
        }
    }
    posed->key = hash_bytes(0, posed->joints, skin->joint_count * sizeof(Affine));
    return posed;
}

static uint32_t choose_material(const RigPrimitive *primitive, uint32_t variant)
{
    for (size_t i = 0; i < primitive->mappings.count; i++) {
        if (primitive->mappings.items[i].variant == variant) {
            return primitive->mappings.items[i].material;
        }
    }
    return primitive->material;
}

/* Nodes that deform a primitive alike, or not at all, share one mesh. `skin` may be NULL. */
static uint32_t pose_primitive(Poser *poser, const RigNode *node, uint32_t index,
                               const PosedSkin *skin)
{
    const Rig *rig = poser->rig;
    Model *model = poser->model;
    const RigPrimitive *primitive = &rig->primitives.items[index];
    Deformation deformation = {poser->weights + node->first_weight, skin ? skin->joints : NULL};
    uint32_t material = choose_material(primitive, poser->pose.variant);
    uint64_t key =
        hash_bytes(0, (uint64_t[]){index, material, skin ? skin->key : 0}, 3 * sizeof key);
    for (size_t i = 0; i < primitive->morphs.count; i++) {
        key = hash_bytes(key, &deformation.weights[primitive->morphs.items[i].target],
                         sizeof(double));
    }
    uint32_t found = (uint32_t)model->meshes.count;
    if (map_find(&poser->mesh_by_key, &key, sizeof key, &found)) {
        return found;
    }
    Mesh mesh = primitive->mesh;
    mesh.pose_key = key;
    if (material != MESH_NONE) {
        mesh.materials.items = &rig->materials.items[material];
        mesh.materials.count = 1;
        mesh.triangle_materials = mesh.triangle_count > 0 ? rig->zeros : NULL;
    }
    poser->is_finite &= deform(primitive, deformation, &mesh, &model->deformed);
    array_push(&model->meshes, mesh);
    map_put(&poser->mesh_by_key, &key, sizeof key, found);
    return found;
}

static void place_copies(Poser *poser, const RigNode *node, uint32_t mesh, const Affine *to_model)
{
    uint32_t part = 1 + (uint32_t)(node - poser->rig->nodes.items);
    ModelPlacement *placements = array_extend(&poser->model->placements, node->instance_count);
    for (size_t i = 0; i < node->instance_count; i++) {
        Affine transform = *to_model;
        if (node->instances) {
            Affine instance = affine_of_trs(&node->instances[i]);
            transform = affine_compose(to_model, &instance);
        }
        poser->is_finite &= affine_is_finite(&transform);
        placements[i] = (ModelPlacement){.mesh = mesh, .part = part, .name = node->name};
        memcpy(placements[i].transform, transform.m, sizeof transform.m);
    }
}

static void place_light(Poser *poser, uint32_t index, const Affine *to_model)
{
    ModelLight light = poser->rig->lights.items[index];
    for (int i = 0; i < 3; i++) {
        light.position[i] = to_model->m[i][3];
        light.direction[i] = -to_model->m[i][2];
    }
    poser->is_finite &= affine_is_finite(to_model);
    array_push(&poser->model->lights, light);
}

static void place_node(Poser *poser, uint32_t index)
{
    const RigNode *node = &poser->rig->nodes.items[index];
    const Affine *to_model = &poser->to_model[index];
    for (uint32_t i = node->first_primitive; i < node->first_primitive + node->primitive_count;
         i++) {
        const RigPrimitive *primitive = &poser->rig->primitives.items[i];
        if (primitive->mesh.positions.count > 0) {
            bool is_skinned = node->skin != MESH_NONE && primitive->influences;
            const PosedSkin *skin = is_skinned ? pose_skin(poser, node->skin) : NULL;
            uint32_t mesh = pose_primitive(poser, node, i, skin);
            place_copies(poser, node, mesh, skin ? &skin->to_model : to_model);
        }
    }
    if (node->light != MESH_NONE) {
        place_light(poser, node->light, to_model);
    }
}

bool rig_pose(const Rig *rig, RigPose pose, Model *model)
{
    Poser poser = {.rig = rig, .pose = pose, .model = model, .is_finite = true};
    model->is_pose = true;
    poser.weights = allocate(rig->weights.count, sizeof(double));
    for (size_t i = 0; i < rig->weights.count; i++) {
        poser.weights[i] = rig->weights.items[i];
    }
    poser.to_model = node_transforms(rig, &pose, poser.weights);
    poser.skins = allocate(rig->skins.count, sizeof *poser.skins);
    for (size_t i = 0; i < rig->shown.count; i++) {
        place_node(&poser, rig->shown.items[i]);
    }
    for (size_t i = 0; i < rig->skins.count; i++) {
        release(poser.skins[i].joints);
    }
    release(poser.skins);
    release(poser.to_model);
    release(poser.weights);
    map_free(&poser.mesh_by_key);
    return poser.is_finite;
}
