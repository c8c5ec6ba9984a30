#include "src/compile/compiler.h"

#include "src/base/clock.h"

void note_asset_path(Compiler *compiler, const char *path)
{
    if (map_add(&compiler->asset_paths, path, strlen(path))) {
        array_push(&compiler->scene->asset_paths, path);
    }
}

void read_assets(Compiler *compiler)
{
    double start = clock_seconds();
    cache_read_assets(compiler->cache);
    compiler->scene->load_seconds += clock_seconds() - start;
}

bool accept_asset(Compiler *compiler, const Node *node, const Asset *asset)
{
    if (asset->error) {
        fail_at_property(compiler, node, PROP_FILE, "%s", asset->error->message);
        compiler->error->status = asset->error->status;
        return false;
    }
    note_asset_path(compiler, asset->path);
    for (size_t i = 0; i < asset->model.companions.count; i++) {
        note_asset_path(compiler, asset->model.companions.items[i]);
    }
    return true;
}

bool check_reach(Compiler *compiler, const Node *node, Box bounds)
{
    Vec3 sum = add(abs3(bounds.low), abs3(bounds.high));
    if (box_reach(bounds) <= MAX_COORDINATE && !isnan(average(sum))) {
        return true;
    }
    return fail_at(compiler, node, "this %s reaches past %g, the limit for a coordinate",
                   node_type_name(node_type(node)), (double)MAX_COORDINATE);
}

bool fail_too_deep(Compiler *compiler, const Node *node)
{
    return fail_at(compiler, node, "groups and instances are nested past the limit of %d levels",
                   MAX_NESTING);
}

void compiler_free(Compiler *compiler)
{
    for (size_t i = 0; i < compiler->inline_models.count; i++) {
        model_free(compiler->inline_models.items[i]);
    }
    array_free(&compiler->inline_models);
    array_free(&compiler->sources);
    array_free(&compiler->traits);
    array_free(&compiler->texture_depths);
    array_free(&compiler->pending_images);
    array_free(&compiler->fixtures);
    array_free(&compiler->instance_transforms);
    map_free(&compiler->uses);
    map_free(&compiler->source_by_node);
    map_free(&compiler->asset_paths);
    map_free(&compiler->geometry_by_key);
    map_free(&compiler->material_by_origin);
    map_free(&compiler->unholed_by_material);
    map_free(&compiler->texture_by_origin);
    map_free(&compiler->volume_by_value);
    for (int kind = 0; kind < MATTE_KINDS; kind++) {
        array_free(&compiler->manifests[kind].names);
        map_free(&compiler->manifests[kind].id_by_name);
    }
    arena_free(&compiler->arena);
}
