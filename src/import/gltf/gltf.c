/* glTF 2.0 and GLB: checks the JSON, finds the buffers, and has assimp decode them. */
#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/gltf/gltf_parts.h"
#include "src/import/model_formats.h"

typedef ARRAY(AssimpFile) FileList;

/* Several buffers may name one file, which is read once. */
static const Contents *read_buffer_file(const Gltf *gltf, const char *uri, const char *path,
                                        Model *model, FileList *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].name, uri) == 0) {
            return &files->items[i].contents;
        }
    }
    AssimpFile file = {.name = uri};
    if (!contents_read_raw(&file.contents, path, gltf->error)) {
        return NULL;
    }
    contents_add_record(&file.contents, &model->sources);
    array_push(files, file);
    return &files->items[files->count - 1].contents;
}

/* A buffer is a GLB's own chunk, a data URI or another file. */
static bool read_buffer(const Gltf *gltf, const Json *buffer, Model *model, FileList *files)
{
    const char *uri = json_string(buffer, "uri", NULL);
    double declared = json_number(buffer, "byteLength", 0);
    if (!uri || strncmp(uri, "data:", 5) == 0) {
        size_t most = uri ? strlen(uri) : gltf->binary_size;
        return declared <= (double)most ||
               gltf_fail(gltf, buffer, "a buffer declares %.0f bytes, more than the file holds",
                         declared);
    }
    char *path = gltf_find_file(&model->sources, gltf->contents->path, uri);
    if (!path) {
        return gltf_fail(gltf, buffer, "cannot find the buffer '%s'", uri);
    }
    array_push(&model->companions, path);
    const Contents *contents = read_buffer_file(gltf, uri, path, model, files);
    if (!contents) {
        return false;
    }
    return declared <= (double)contents->size ||
           gltf_fail(gltf, buffer, "%s is cut off: it holds %zu of the %.0f bytes declared", path,
                     contents->size, declared);
}

/* Overwrites the JSON keys that assimp must not see. Without names, it labels nodes and meshes by
 * their indices, which lead back to the JSON. The other keys are unchecked, and would only cost
 * time. */
static void hide_keys(const Gltf *gltf, const Json *json)
{
    static const char *const hidden[] = {"name",    "animations", "camera",
                                         "extras",  "skin",       "skins",
                                         "targets", "TANGENT",    "KHR_lights_punctual"};
    for (size_t i = 0; json->key && i < COUNT_OF(hidden); i++) {
        if (strcmp(json->key, hidden[i]) == 0) {
            gltf->contents->bytes[gltf->json_start + json->offset] = '_';
        }
    }
    for (size_t i = 0; i < json->children.count; i++) {
        hide_keys(gltf, &json->children.items[i]);
    }
}

static const Json *find_node(const Import *import, const struct aiNode *node)
{
    return gltf_item(import->document, "nodes", gltf_label_index(node->mName.data, '['));
}

static const char *node_name(const Import *import, const struct aiNode *node)
{
    return json_string(find_node(import, node), "name", "");
}

static bool add_camera(Import *import, const struct aiNode *node, const ModelPlacement *place)
{
    return gltf_add_camera(import, find_node(import, node), place);
}

static void warn_of_instancing(const Gltf *gltf)
{
    const Json *nodes = json_member(&gltf->root, "nodes");
    for (size_t i = 0; i < json_count(nodes); i++) {
        if (gltf_extension(&nodes->children.items[i], "EXT_mesh_gpu_instancing")) {
            log_warning("%s: ignored EXT_mesh_gpu_instancing, so each node shows its mesh once",
                        gltf->contents->path);
            return;
        }
    }
}

static bool read_document(Model *model, const Gltf *gltf, FileList *files)
{
    const Json *buffers = json_member(&gltf->root, "buffers");
    for (size_t i = 0; i < json_count(buffers); i++) {
        if (!read_buffer(gltf, &buffers->children.items[i], model, files)) {
            return false;
        }
    }
    warn_of_instancing(gltf);
    hide_keys(gltf, &gltf->root);
    Import import = {
        .input = {gltf->contents, gltf->is_binary ? ".glb" : ".gltf", files->items, files->count},
        .document = gltf,
        .read_mesh = gltf_read_mesh,
        .node_name = node_name,
        .add_camera = add_camera,
        .find_image = gltf_find_file,
    };
    return import_model(model, import, gltf->error);
}

bool gltf_read(Model *model, Contents *contents, Error *error)
{
    Gltf gltf;
    FileList files = {0};
    bool ok = gltf_open(&gltf, contents, error) && gltf_check(&gltf) &&
              read_document(model, &gltf, &files);
    for (size_t i = 0; i < files.count; i++) {
        contents_free(&files.items[i].contents);
    }
    array_free(&files);
    json_free(&gltf.root);
    return ok;
}
