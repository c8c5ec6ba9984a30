/* assimp trusts much of what a file says, and our checks cannot foresee all damage. So it runs in a
 * child process, along with all code that touches its scene. */
#include "src/import/assimp/import.h"

#include "src/import/file_hash.h"
#include "src/import/isolation/model_transfer.h"
#include "src/import/isolation/subprocess.h"

static bool read_in_child(void *argument, Error *error)
{
    Import *import = argument;
    import->error = error;
    import->scene = assimp_import(&import->input, error);
    if (!import->scene) {
        return false;
    }
    if (import->adjust_scene) {
        import->adjust_scene(import->scene);
    }
    bool ok = import_nodes(import);
    map_free(&import->warnings);
    assimp_release(import->scene);
    return ok;
}

static void transfer_model(Channel *channel, void *import)
{
    model_transfer(channel, ((Import *)import)->model);
}

/* The parent does this, since the child may not use OpenMP. */
static void hash_embedded_images(Model *model)
{
    for (size_t i = 0; i < model->images.count; i++) {
        ModelImage *image = &model->images.items[i];
        image->hash = image->bytes ? file_hash(image->bytes, image->size) : 0;
    }
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        for (size_t j = 0; j < mesh->materials.count * MESH_MAP_COUNT; j++) {
            MeshMap *map = mesh_material_map(&mesh->materials.items[j / MESH_MAP_COUNT],
                                             (int)(j % MESH_MAP_COUNT));
            map->embedded_hash = map->embedded ? model->images.items[map->image].hash : 0;
        }
    }
}

/* The model so far has only the files that were read before the import. */
static void merge(Model *model, Model *imported)
{
    for (size_t i = 0; i < imported->sources.count; i++) {
        array_push(&model->sources, imported->sources.items[i]);
    }
    array_free(&imported->sources);
    imported->sources = model->sources;
    imported->companions = model->companions;
    *model = *imported;
}

bool import_model(Model *model, Import import, Error *error)
{
    Model imported = {0};
    import.model = &imported;
    import.path = import.input.contents->path;
    if (!assimp_load(import.path, error)) {
        return false;
    }
    SubprocessEnd end =
        subprocess_run(&(Subprocess){read_in_child, transfer_model, &import}, error);
    merge(model, &imported);
    if (end == SUBPROCESS_CRASHED) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: the file is damaged or unusual: assimp crashed on it", import.path);
    }
    if (end == SUBPROCESS_DONE) {
        hash_embedded_images(model);
    }
    return end == SUBPROCESS_DONE;
}
