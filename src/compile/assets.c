#include "src/compile/assets.h"

#include "src/base/clock.h"
#include "src/base/path.h"
#include "src/base/runtime.h"

/* An asset holds the name that it was read by, in its messages and in its companions' paths, so
 * the key covers that as well as the file that the name leads to. */
static AssetRequest make_request(SceneCache *cache, AssetKind kind, const char *path,
                                 const char *real_path, const MeshMap *embedded)
{
    uint64_t key = hash_bytes(embedded ? embedded->embedded_hash : kind, path, strlen(path));
    key = hash_bytes(key, real_path, strlen(real_path));
    Asset *cached = asset_find(cache, key);
    return (AssetRequest){.asset = cached ? cached : asset_create(cache, kind, path),
                          .key = key,
                          .embedded = embedded,
                          .is_stored = cached != NULL};
}

static Asset *request_asset(Compiler *compiler, AssetKind kind, const char *path,
                            const MeshMap *embedded)
{
    AssetTable *table = &compiler->assets;
    Map *by_path = &table->request_by_path[kind];
    uint32_t index = (uint32_t)table->requests.count;
    if (!map_find(by_path, path, strlen(path), &index)) {
        char *resolved = embedded ? NULL : path_resolve(path);
        const char *real_path = resolved ? resolved : path;
        if (!map_find(by_path, real_path, strlen(real_path), &index)) {
            array_push(&table->requests,
                       make_request(compiler->cache, kind, path, real_path, embedded));
            map_put(by_path, real_path, strlen(real_path), index);
        }
        map_put(by_path, path, strlen(path), index);
        release(resolved);
    }
    return table->requests.items[index].asset;
}

Asset *request_map_image(Compiler *compiler, const MeshMap *map)
{
    return request_asset(compiler, ASSET_IMAGE, map->path, map->embedded ? map : NULL);
}

Asset *request_camera_file(Compiler *compiler, const char *path)
{
    return request_asset(compiler, ASSET_CAMERAS, path, NULL);
}

static Property file_property(AssetKind kind)
{
    return kind == ASSET_PHOTOMETRY ? PROP_PROFILE : PROP_FILE;
}

Asset *request_node_file(Compiler *compiler, AssetKind kind, const Node *node)
{
    const char *path =
        description_find_file(compiler->description, node, file_property(kind), compiler->error);
    return path ? request_asset(compiler, kind, path, NULL) : NULL;
}

static void read_request(void *requests, size_t i)
{
    const AssetRequest *request = (const AssetRequest *)requests + i;
    asset_read(request->asset, request->embedded);
}

static void read_missing(Compiler *compiler)
{
    AssetTable *table = &compiler->assets;
    ARRAY(AssetRequest) missing = {0};
    for (size_t i = table->read_count; i < table->requests.count; i++) {
        if (!table->requests.items[i].is_stored) {
            array_push(&missing, table->requests.items[i]);
        }
    }
    if (missing.count > 0) {
        double start = clock_seconds();
        parallel_for(missing.count, read_request, missing.items);
        compiler->scene->load_seconds += clock_seconds() - start;
    }
    array_free(&missing);
}

void read_assets(Compiler *compiler)
{
    AssetTable *table = &compiler->assets;
    SceneCache *cache = compiler->cache;
    read_missing(compiler);
    for (; table->read_count < table->requests.count; table->read_count++) {
        AssetRequest *request = &table->requests.items[table->read_count];
        Asset *asset = request->asset;
        if (!request->is_stored) {
            asset_store(cache, request->key, asset);
            request->is_stored = true;
        }
        if (asset->warned_in_run != cache->run) {
            transcript_replay(&asset->warnings);
            asset->warned_in_run = cache->run;
        }
    }
}

static void list_file(Compiler *compiler, const Asset *asset, const char *path)
{
    if (map_add(&compiler->assets.listed_paths, path, strlen(path))) {
        array_push(&compiler->scene->asset_paths, path);
        array_push(&compiler->scene->asset_hashes, asset_file_hash(asset, path));
    }
}

void list_asset_files(Compiler *compiler, const Asset *asset)
{
    if (!asset->is_embedded) {
        list_file(compiler, asset, asset->path);
    }
    for (size_t i = 0; i < asset->model.companions.count; i++) {
        list_file(compiler, asset, asset->model.companions.items[i]);
    }
}

bool accept_asset(Compiler *compiler, const Node *node, const Asset *asset)
{
    if (asset->error) {
        fail_at_property(compiler, node, file_property(asset->kind), "%s", asset->error->message);
        compiler->error->status = asset->error->status;
        return false;
    }
    list_asset_files(compiler, asset);
    return true;
}

void asset_table_free(AssetTable *table)
{
    for (size_t i = 0; i < table->requests.count; i++) {
        if (!table->requests.items[i].is_stored) {
            asset_free(table->requests.items[i].asset);
        }
    }
    array_free(&table->requests);
    for (int kind = 0; kind < ASSET_KIND_COUNT; kind++) {
        map_free(&table->request_by_path[kind]);
    }
    map_free(&table->listed_paths);
}
