/* Picks a model's reader by the file's name, and owns the parts of a Model. */
#include "src/import/model.h"

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/import/model_formats.h"
#include "src/import/rig/rig.h"

typedef struct {
    const char *suffix;
    bool (*read)(Model *model, const Contents *contents, Error *error); /* NULL if not built */
} Format;

#ifndef ASSIMP_MAJOR
#define fbx_read NULL
#define collada_read NULL
#endif

/* Those that have nodes. The others are in mesh/mesh.c. */
static const Format formats[] = {
    {".gltf", gltf_read},   {".glb", gltf_read},     {".fbx", fbx_read},
    {".dae", collada_read}, {".3mf", three_mf_read}, {".serialized", serialized_read},
};

const char *model_suffix(size_t index)
{
    size_t count = COUNT_OF(formats);
    return index < count ? formats[index].suffix : mesh_suffix(index - count);
}

static const Format *find_format(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_format(path, formats[i].suffix)) {
            return &formats[i];
        }
    }
    return NULL;
}

static bool read_one_mesh(Model *model, const char *path, Error *error)
{
    Mesh mesh;
    if (!mesh_read(&mesh, path, error)) {
        return false;
    }
    for (size_t i = 0; i < mesh.companions.count; i++) {
        array_push(&model->companions, format_text("%s", mesh.companions.items[i]));
    }
    model->sources = mesh.sources;
    mesh.sources = (FileRecords){0};
    ModelPlacement placement = {
        .transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
        .name = allocate(1, 1),
    };
    array_push(&model->meshes, mesh);
    array_push(&model->placements, placement);
    return true;
}

static bool read_hierarchy(Model *model, const Format *format, const char *path, Error *error)
{
    if (!format->read) {
        return fail(error, STATUS_MACHINE,
                    "%s: this build cannot read the format; install libassimp-dev, and build again",
                    path);
    }
    Contents contents;
    if (!contents_read(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &model->sources);
    bool ok = format->read(model, &contents, error);
    contents_free(&contents);
    return ok;
}

bool model_read(Model *model, const char *path, Error *error)
{
    *model = (Model){0};
    const Format *format = find_format(path);
    bool ok =
        format ? read_hierarchy(model, format, path, error) : read_one_mesh(model, path, error);
    if (ok && model->placements.count == 0 && model->cameras.count == 0 &&
        model->lights.count == 0) {
        ok = fail(error, STATUS_BAD_SCENE, "%s: the file has no faces%s", path,
                  model->rig ? ", points, cameras or lights" : "");
    }
    if (ok) {
        file_records_compact(&model->sources);
    } else {
        model_free(model);
    }
    return ok;
}

void model_free(Model *model)
{
    for (size_t i = 0; !model->is_pose && i < model->meshes.count; i++) {
        mesh_free(&model->meshes.items[i]);
    }
    for (size_t i = 0; !model->is_pose && i < model->placements.count; i++) {
        release(model->placements.items[i].name);
    }
    for (size_t i = 0; i < model->cameras.count; i++) {
        release(model->cameras.items[i].name);
        release(model->cameras.items[i].node_name);
    }
    for (size_t i = 0; i < model->companions.count; i++) {
        release(model->companions.items[i]);
    }
    for (size_t i = 0; i < model->images.count; i++) {
        release(model->images.items[i].bytes);
    }
    array_free(&model->meshes);
    array_free(&model->placements);
    array_free(&model->cameras);
    array_free(&model->lights);
    array_free(&model->companions);
    array_free(&model->images);
    file_records_free(&model->sources);
    arena_free(&model->deformed);
    rig_free(model->rig);
    *model = (Model){0};
}
