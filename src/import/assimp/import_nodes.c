/* Flattens the scene graph, and converts each mesh at its first instance. */
#include "src/import/assimp/import.h"

typedef struct {
    Import *import;
    Map mesh_by_source;  /* MESH_NONE for one with nothing to draw */
    uint32_t part_count; /* only nodes with meshes count, since assimp adds others of its own */
} Walk;

Affine affine_of_assimp(const struct aiMatrix4x4 *matrix)
{
    ai_real rows[4][4];
    memcpy(rows, matrix, sizeof rows);
    Affine affine;
    for (int i = 0; i < 12; i++) {
        affine.m[i / 4][i % 4] = (double)rows[i / 4][i % 4];
    }
    return affine;
}

static bool find_mesh(Walk *walk, const struct aiNode *node, const Affine *to_model,
                      unsigned source, uint32_t *index)
{
    Import *import = walk->import;
    if (map_find(&walk->mesh_by_source, &source, sizeof source, index)) {
        return true;
    }
    Mesh mesh = {0};
    bool ok = import_mesh(import, node, to_model, import->scene->mMeshes[source], &mesh);
    if (ok && mesh.positions.count > 0) {
        *index = (uint32_t)import->model->meshes.count;
        array_push(&import->model->meshes, mesh);
    } else {
        *index = MESH_NONE;
        mesh_free(&mesh);
    }
    map_put(&walk->mesh_by_source, &source, sizeof source, *index);
    return ok;
}

static bool add_node(Walk *walk, const struct aiNode *node, const Affine *parent)
{
    Import *import = walk->import;
    Affine local = affine_of_assimp(&node->mTransformation);
    Affine to_model = affine_compose(parent, &local);
    if (node->mNumMeshes > 0 && !affine_is_finite(&to_model)) {
        return fail(import->error, STATUS_BAD_SCENE,
                    "%s: the transform of the node '%s' is NaN, infinite or too large",
                    import->path, node->mName.data);
    }
    walk->part_count += node->mNumMeshes > 0;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        ModelPlacement place = {.part = walk->part_count};
        if (!find_mesh(walk, node, &to_model, node->mMeshes[i], &place.mesh)) {
            return false;
        }
        if (place.mesh != MESH_NONE) {
            memcpy(place.transform, to_model.m, sizeof place.transform);
            place.name = format_text("%s", node->mName.data);
            array_push(&import->model->placements, place);
        }
    }
    bool ok = true;
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = add_node(walk, node->mChildren[i], &to_model);
    }
    return ok;
}

bool import_nodes(Import *import)
{
    for (unsigned i = 0; i < import->scene->mNumTextures; i++) {
        array_push(&import->model->images, (ModelImage){0});
    }
    Walk walk = {.import = import};
    bool ok = add_node(&walk, import->scene->mRootNode, &AFFINE_IDENTITY);
    map_free(&walk.mesh_by_source);
    return ok;
}
