/* Linear blend skinning, for the rest pose alone. A skinned mesh is stored as it was when it was
 * bound, which may differ from where its joints are in pose, place and scale. */
#include <math.h>

#include "src/import/assimp/import.h"

static void index_nodes(Import *import, const struct aiNode *node, const Affine *parent)
{
    Affine local = affine_of_assimp(&node->mTransformation);
    Affine to_model = affine_compose(parent, &local);
    uint32_t index = (uint32_t)import->node_transforms.count;
    bool is_first = map_add(&import->node_by_name, node->mName.data, node->mName.length);
    map_put(&import->node_by_name, node->mName.data, node->mName.length,
            is_first ? index : MESH_NONE);
    array_push(&import->node_transforms, to_model);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        index_nodes(import, node->mChildren[i], &to_model);
    }
}

/* An FBX node's geometric transform moves its vertices before the skin does. assimp makes it into
 * nodes just above, which it marks in their names. */
static Affine geometric_transform(const struct aiNode *node)
{
    Affine transform = AFFINE_IDENTITY;
    for (node = node->mParent; node && strstr(node->mName.data, FBX_HELPER "Geometric") &&
                               !strstr(node->mName.data, "Inverse");
         node = node->mParent) {
        Affine outer = affine_of_assimp(&node->mTransformation);
        transform = affine_compose(&outer, &transform);
    }
    return transform;
}

typedef struct {
    Affine sum; /* of the joints' transforms, each times its weight */
    double weight;
} Blend;

static void add_joint(Blend *blends, unsigned vertex_count, const struct aiBone *bone,
                      const Affine *transform)
{
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        struct aiVertexWeight influence = bone->mWeights[i];
        if (influence.mVertexId >= vertex_count) {
            continue;
        }
        Blend *blend = &blends[influence.mVertexId];
        blend->weight += (double)influence.mWeight;
        for (int j = 0; j < 12; j++) {
            blend->sum.m[j / 4][j % 4] += (double)influence.mWeight * transform->m[j / 4][j % 4];
        }
    }
}

static void apply(const Affine *transform, struct aiVector3D *vector, double w)
{
    float values[3];
    memcpy(values, vector, sizeof values);
    affine_apply(transform, values, w);
    memcpy(vector, values, sizeof values);
}

/* A vertex without weights moves with its node alone. */
static void move_vertices(const struct aiMesh *mesh, const Affine *joints)
{
    Blend *blends = allocate(mesh->mNumVertices, sizeof *blends);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        add_joint(blends, mesh->mNumVertices, mesh->mBones[i], &joints[i]);
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        Affine *transform = &blends[i].sum;
        if (!(blends[i].weight > 0)) {
            continue;
        }
        for (int j = 0; j < 12; j++) {
            transform->m[j / 4][j % 4] /= blends[i].weight;
        }
        apply(transform, &mesh->mVertices[i], 1);
        if (mesh->mNormals) {
            Affine for_normals = affine_cofactors(transform);
            apply(&for_normals, &mesh->mNormals[i], 0);
        }
    }
    release(blends);
}

/* Most files are saved in the pose of their binding, where each joint's transform is the identity
 * but for rounding. Skinning would then only take time. */
static bool is_in_bind_pose(const struct aiMesh *mesh, const Affine *joints)
{
    const double tolerance = 1e-4;
    float reach = 0;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D vertex = mesh->mVertices[i];
        float distance = fabsf(vertex.x) + fabsf(vertex.y) + fabsf(vertex.z);
        reach = distance > reach ? distance : reach;
    }
    for (size_t i = 0; i < 12 * (size_t)mesh->mNumBones; i++) {
        size_t row = i / 4 % 3;
        size_t column = i % 4;
        double change = joints[i / 12].m[row][column] - AFFINE_IDENTITY.m[row][column];
        if (fabs(change) > tolerance * (column == 3 ? (double)reach : 1)) {
            return false;
        }
    }
    return true;
}

/* From the mesh as it is stored to the model. assimp names a joint only by its node's name. */
static bool find_joint(const Import *import, const struct aiBone *bone, Affine *transform)
{
    uint32_t index = MESH_NONE;
    map_find(&import->node_by_name, bone->mName.data, bone->mName.length, &index);
    if (index != MESH_NONE) {
        Affine inverse_bind = affine_of_assimp(&bone->mOffsetMatrix);
        *transform = affine_compose(&import->node_transforms.items[index], &inverse_bind);
    }
    return index != MESH_NONE;
}

void import_skin(Import *import, const struct aiNode *node, const Affine *to_model,
                 const struct aiMesh *source)
{
    if (import->node_transforms.count == 0) {
        index_nodes(import, import->scene->mRootNode, &AFFINE_IDENTITY);
    }
    Affine from_model = affine_inverse(to_model);
    Affine geometric = geometric_transform(node);
    Affine *joints = allocate(source->mNumBones, sizeof *joints);
    bool is_found = true;
    for (unsigned i = 0; is_found && i < source->mNumBones; i++) {
        Affine joint = AFFINE_IDENTITY;
        is_found = find_joint(import, source->mBones[i], &joint);
        joint = affine_compose(&joint, &geometric);
        joints[i] = affine_compose(&from_model, &joint);
        is_found = is_found && affine_is_finite(&joints[i]);
    }
    if (!is_found) {
        import_warn(import, "ignored a skin whose joints are missing, ambiguous or singular, on",
                    node->mName.data);
    } else if (!is_in_bind_pose(source, joints)) {
        move_vertices(source, joints);
    }
    release(joints);
}
