/* Flattens the scene graph, and converts each mesh at its first instance. */
#include <math.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/assimp/import.h"

typedef struct {
    Import *import;
    Map mesh_by_source; /* MESH_NONE for one with nothing to draw */
} Walk;

static bool multiply(ModelPlacement *product, const ModelPlacement *parent,
                     const struct aiMatrix4x4 *local)
{
    ai_real right[4][4];
    memcpy(right, local, sizeof right);
    bool is_finite = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? parent->transform[row][3] : 0;
            for (int i = 0; i < 3; i++) {
                sum += parent->transform[row][i] * (double)right[i][column];
            }
            product->transform[row][column] = sum;
            is_finite &= isfinite((float)sum);
        }
    }
    return is_finite;
}

static bool find_mesh(Walk *walk, unsigned source, uint32_t *index)
{
    Import *import = walk->import;
    if (map_find(&walk->mesh_by_source, &source, sizeof source, index)) {
        return true;
    }
    Mesh mesh = {0};
    bool ok = import->read_mesh(import, import->scene->mMeshes[source], &mesh);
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

static bool add_node(Walk *walk, const struct aiNode *node, const ModelPlacement *parent)
{
    Import *import = walk->import;
    const char *name = import->node_name(import, node);
    ModelPlacement place = {0};
    if (!multiply(&place, parent, &node->mTransformation)) {
        return fail(import->error, STATUS_BAD_SCENE,
                    "%s: the transform of the node '%s' is NaN, infinite or too large",
                    import->path, *name ? name : node->mName.data);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (!find_mesh(walk, node->mMeshes[i], &place.mesh)) {
            return false;
        }
        if (place.mesh != MESH_NONE) {
            place.name = format_text("%s", name);
            array_push(&import->model->placements, place);
        }
    }
    bool ok = !import->add_camera || import->add_camera(import, node, &place);
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = add_node(walk, node->mChildren[i], &place);
    }
    return ok;
}

bool import_nodes(Import *import)
{
    for (unsigned i = 0; i < import->scene->mNumTextures; i++) {
        array_push(&import->model->images, (ModelImage){0});
    }
    Walk walk = {.import = import};
    const ModelPlacement origin = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    bool ok = add_node(&walk, import->scene->mRootNode, &origin);
    map_free(&walk.mesh_by_source);
    return ok;
}

void import_warn(Import *import, const char *problem, const char *name)
{
    char *message = format_text("%s: %s '%s'", import->path, problem, name);
    if (map_add(&import->warnings, message, strlen(message))) {
        log_warning("%s", message);
    }
    release(message);
}
