#include "src/scene/compiler.h"

void note_asset_path(Compiler *compiler, const char *path)
{
    uint32_t unused = 0;
    if (!map_find(&compiler->asset_paths, path, strlen(path), &unused)) {
        map_put(&compiler->asset_paths, path, strlen(path), 0);
        array_push(&compiler->scene->asset_paths, path);
    }
}

void compiler_free(Compiler *compiler)
{
    for (size_t i = 0; i < compiler->inline_meshes.count; i++) {
        mesh_free(compiler->inline_meshes.items[i]);
    }
    array_free(&compiler->inline_meshes);
    array_free(&compiler->sources);
    array_free(&compiler->fixtures);
    array_free(&compiler->instance_transforms);
    map_free(&compiler->uses);
    map_free(&compiler->source_by_node);
    map_free(&compiler->asset_paths);
    map_free(&compiler->material_by_origin);
    map_free(&compiler->geometry_by_key);
    arena_free(&compiler->arena);
}
