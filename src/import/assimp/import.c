/* assimp trusts what a file says, so damage can crash it, or make it loop or allocate without end.
 * It runs in a child process with limits, along with all code that touches its scene. */
#include "src/import/assimp/import.h"

#include <malloc.h>

#include "src/base/log.h"
#include "src/import/file_hash.h"
#include "src/import/isolation/model_transfer.h"
#include "src/import/isolation/subprocess.h"

/* Real files need a small part of these: a compressed FBX grows to some fifty times its size. */
enum {
    BASE_MEMORY_BYTES = 256 << 20,
    MEMORY_PER_FILE_BYTE = 400,
    BASE_SECONDS = 5,
    FILE_BYTES_PER_SECOND = 256 << 10,
};

/* Faulting in a new process's heap takes a third of an import's time. So the child puts the first
 * part of it on huge pages, and gives none back. */
static void prepare_heap(size_t file_bytes)
{
    const size_t most_bytes = 30 << 20; /* glibc maps any larger block apart from the heap */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, -1);
    size_t bytes = 16 * file_bytes < most_bytes ? 16 * file_bytes : most_bytes;
    void *block = reallocate(NULL, bytes, 1);
    ask_for_huge_pages(block, bytes);
    release(block);
}

/* The file's bytes are the child's own to change. Nothing is freed, since it is about to end. */
static bool read_in_child(void *argument, Error *error)
{
    Import *import = argument;
    import->error = error;
    prepare_heap(import->contents->size);
    Contents rewritten = *import->contents;
    import->rewrite(&rewritten);
    import->scene = assimp_import(&rewritten, import->suffix, error);
    if (!import->scene) {
        return false;
    }
    if (import->adjust_scene) {
        import->adjust_scene(import);
    }
    return import_nodes(import);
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
    imported->sources.count = 0;
    file_records_free(&imported->sources);
    imported->sources = model->sources;
    imported->companions = model->companions;
    *model = *imported;
}

bool import_model(Model *model, Import import, Error *error)
{
    Model imported = {0};
    import.model = &imported;
    import.path = import.contents->path;
    if (!assimp_load(import.path, error)) {
        return false;
    }
    size_t size = import.contents->size;
    Subprocess child = {read_in_child, transfer_model, &import,
                        .most_bytes = BASE_MEMORY_BYTES + MEMORY_PER_FILE_BYTE * size,
                        .most_seconds = BASE_SECONDS + size / FILE_BYTES_PER_SECOND};
    SubprocessEnd end = subprocess_run(&child, error);
    merge(model, &imported);
    if (end == SUBPROCESS_CRASHED) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: assimp cannot read the file: it crashed, or passed its limit of %zu MB or "
                    "%zu s",
                    import.path, child.most_bytes >> 20, child.most_seconds);
    }
    if (end == SUBPROCESS_DONE) {
        hash_embedded_images(model);
    }
    return end == SUBPROCESS_DONE;
}

const void *import_metadata(const struct aiMetadata *metadata, const char *key, aiMetadataType type)
{
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == type) {
            return metadata->mValues[i].mData;
        }
    }
    return NULL;
}

bool import_is_from(const Import *import, const char *words)
{
    const struct aiString *text =
        import_metadata(import->scene->mMetaData, "SourceAsset_Generator", AI_AISTRING);
    return text && strstr(text->data, words);
}

void import_warn(Import *import, const char *problem, const char *name)
{
    char *message = format_text("%s: %s '%s'", import->path, problem, name);
    if (map_add(&import->warnings, message, strlen(message))) {
        log_warning("%s", message);
    }
    release(message);
}

void import_warn_of_first(Import *import, const char *problem, const char *name)
{
    if (map_add(&import->warnings, problem, strlen(problem))) {
        import_warn(import, problem, name);
    }
}
