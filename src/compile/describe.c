/* What --check prints. */
#include "src/base/printable.h"
#include "src/compile/models/model_info.h"
#include "src/compile/shading/names.h"
#include "src/import/rig/rig.h"

static void print_quoted(const char *name, FILE *stream)
{
    fputc('"', stream);
    Arena arena = {0};
    name = name_in_utf8(&arena, name);
    write_printable(stream, name, strlen(name));
    fputc('"', stream);
    arena_free(&arena);
}

static void print_name(const char *kind, const char *name, FILE *stream)
{
    fprintf(stream, "    %s ", kind);
    print_quoted(name, stream);
    fputc('\n', stream);
}

static void print_material(const MeshMaterial *material, Map *printed, FILE *stream)
{
    if (map_add(printed, material->name, strlen(material->name))) {
        print_name("material", material->name, stream);
    }
}

/* A model's meshes may share a material, and a rig has those of its variants too. */
static void print_materials(const Model *model, FILE *stream)
{
    Map printed = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        for (size_t j = 0; j < mesh->materials.count; j++) {
            print_material(&mesh->materials.items[j], &printed, stream);
        }
    }
    for (size_t i = 0; model->rig && i < model->rig->materials.count; i++) {
        print_material(&model->rig->materials.items[i], &printed, stream);
    }
    map_free(&printed);
}

static void print_poses(const Rig *rig, FILE *stream)
{
    for (size_t i = 0; i < rig->animations.count; i++) {
        fprintf(stream, "    animation %zu ", i);
        print_quoted(rig->animations.items[i].name, stream);
        fprintf(stream, ", %.7g seconds\n", rig->animations.items[i].end);
    }
    for (size_t i = 0; i < rig->variants.count; i++) {
        print_name("variant", rig->variants.items[i], stream);
    }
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
    if (model->lights.count > 0) {
        fprintf(stream, "    %zu light%s\n", model->lights.count,
                model->lights.count > 1 ? "s" : "");
    }
    if (model->rig) {
        print_poses(model->rig, stream);
    }
}

void scene_describe_meshes(const Scene *scene, FILE *stream)
{
    for (size_t i = 0; i < scene->meshes.count; i++) {
        describe_model(scene->meshes.items[i], stream);
    }
}
