/* What --check prints. */
#include "src/base/printable.h"
#include "src/compile/models/model_info.h"
#include "src/compile/shading/names.h"

static void print_name(const char *kind, const char *name, FILE *stream)
{
    fprintf(stream, "    %s \"", kind);
    Arena arena = {0};
    name = name_in_utf8(&arena, name);
    write_printable(stream, name, strlen(name));
    fputs("\"\n", stream);
    arena_free(&arena);
}

/* A model's meshes may share a material. */
static void print_materials(const Model *model, FILE *stream)
{
    Map printed = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        for (size_t j = 0; j < mesh->materials.count; j++) {
            const char *name = mesh->materials.items[j].name;
            if (map_add(&printed, name, strlen(name))) {
                print_name("material", name, stream);
            }
        }
    }
    map_free(&printed);
}

static void describe_model(const Asset *asset, FILE *stream)
{
    const Model *model = &asset->model;
    Box box = model_bounds(model);
    size_t triangles = asset->info.triangle_count;
    write_printable(stream, asset->path, strlen(asset->path));
    fprintf(stream, ": %zu %s, from [%.7g, %.7g, %.7g] to [%.7g, %.7g, %.7g]\n",
            triangles > 0 ? triangles : asset->info.vertex_count,
            triangles > 0 ? "triangles" : "points", (double)box.low.x, (double)box.low.y,
            (double)box.low.z, (double)box.high.x, (double)box.high.y, (double)box.high.z);
    print_materials(model, stream);
    for (size_t i = 0; i < model->cameras.count; i++) {
        const ModelCamera *camera = &model->cameras.items[i];
        print_name("camera", camera->name[0] ? camera->name : camera->node_name, stream);
    }
}

void scene_describe_meshes(const Scene *scene, FILE *stream)
{
    for (size_t i = 0; i < scene->meshes.count; i++) {
        describe_model(scene->meshes.items[i], stream);
    }
}
