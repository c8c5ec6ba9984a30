#include "src/cache/cache.h"

#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/runtime.h"

/* An asset may be back in a later frame, but a long sequence of them must not fill the memory. */
enum { MAX_IDLE_BYTES = 1 << 30 };

SceneCache *scene_cache_create(void)
{
    SceneCache *cache = allocate(1, sizeof *cache);
    cache->budget = MAX_IDLE_BYTES;
    return cache;
}

void scene_cache_set_budget(SceneCache *cache, size_t bytes)
{
    cache->budget = bytes;
}

void scene_cache_begin_run(SceneCache *cache)
{
    for (size_t i = 0; i < cache->assets.count; i++) {
        cache->assets.items[i]->last_listed = 0;
    }
}

static void geometry_free(BakedGeometry *geometry)
{
    array_free(&geometry->primitives);
    array_free(&geometry->normals);
    array_free(&geometry->uvs);
    array_free(&geometry->colors);
    array_free(&geometry->runs);
    array_free(&geometry->gridded);
    array_free(&geometry->loose);
    release(geometry);
}

static void forget_asset(Asset *asset)
{
    model_free(&asset->model);
    texels_free(&asset->image);
    release(asset->error);
    *asset = (Asset){.kind = asset->kind, .path = asset->path, .id = asset->id};
}

void scene_cache_free(SceneCache *cache)
{
    if (!cache) {
        return;
    }
    for (size_t i = 0; i < cache->assets.count; i++) {
        forget_asset(cache->assets.items[i]);
        release(cache->assets.items[i]->path);
        release(cache->assets.items[i]);
    }
    for (size_t i = 0; i < cache->geometries.count; i++) {
        geometry_free(cache->geometries.items[i].geometry);
    }
    for (int kind = 0; kind < ASSET_KIND_COUNT; kind++) {
        map_free(&cache->asset_by_path[kind]);
    }
    array_free(&cache->assets);
    array_free(&cache->geometries);
    array_free(&cache->last_sky.entries);
    map_free(&cache->geometry_by_key);
    release(cache);
}

/* Two names of one file give one asset. */
static uint32_t add_asset(SceneCache *cache, AssetKind kind, const char *path)
{
    Map *by_path = &cache->asset_by_path[kind];
    uint32_t id = (uint32_t)cache->assets.count;
    char *real = path_resolve(path);
    const char *identity = real ? real : path;
    if (!map_find(by_path, identity, strlen(identity), &id)) {
        Asset *asset = allocate(1, sizeof *asset);
        *asset = (Asset){.kind = kind, .path = format_text("%s", path), .id = id};
        array_push(&cache->assets, asset);
        map_put(by_path, identity, strlen(identity), id);
    }
    map_put(by_path, path, strlen(path), id);
    release(real);
    return id;
}

Asset *cache_asset(SceneCache *cache, AssetKind kind, const char *path)
{
    uint32_t id = 0;
    if (!map_find(&cache->asset_by_path[kind], path, strlen(path), &id)) {
        id = add_asset(cache, kind, path);
    }
    Asset *asset = cache->assets.items[id];
    asset->map = asset->last_frame == cache->frame ? asset->map : NULL;
    asset->last_frame = cache->frame;
    return asset;
}

static bool read_by_kind(Asset *asset, Error *error)
{
    if (asset->kind == ASSET_MODEL) {
        return model_read(&asset->model, asset->path, error);
    }
    return asset->map ? mesh_map_read(&asset->image, asset->map, error)
                      : texels_read(&asset->image, asset->path, error);
}

static void read_asset(void *assets, size_t i)
{
    Asset *asset = ((Asset **)assets)[i];
    Error error = {0};
    if (read_by_kind(asset, &error)) {
        log_verbose("read %s", asset->path);
    } else {
        asset->error = allocate(1, sizeof error);
        *asset->error = error;
    }
    asset->is_read = true;
}

void cache_read_assets(SceneCache *cache)
{
    ARRAY(Asset *) unread = {0};
    for (size_t i = 0; i < cache->assets.count; i++) {
        Asset *asset = cache->assets.items[i];
        if (asset->last_frame == cache->frame && !asset->is_read) {
            array_push(&unread, asset);
        }
    }
    parallel_for(unread.count, read_asset, unread.items);
    array_free(&unread);
}

size_t image_bytes(const Texels *image)
{
    size_t channel_bytes = image->format == TEXELS_U8 ? 1 : image->format == TEXELS_U16 ? 2 : 4;
    return 4 * channel_bytes * image->width * image->height;
}

/* Near enough to decide what to keep. */
static size_t asset_bytes(const Asset *asset)
{
    size_t bytes = image_bytes(&asset->image);
    for (size_t i = 0; i < asset->model.meshes.count; i++) {
        const Mesh *mesh = &asset->model.meshes.items[i];
        bytes += 24 * ((size_t)mesh->triangle_count + mesh->positions.count);
    }
    return bytes;
}

BakedGeometry *cache_geometry(SceneCache *cache, uint64_t key, bool *is_new)
{
    uint32_t index = (uint32_t)cache->geometries.count;
    *is_new = !map_find(&cache->geometry_by_key, &key, sizeof key, &index);
    if (*is_new) {
        BakedGeometry *geometry = allocate(1, sizeof *geometry);
        geometry->key = key;
        array_push(&cache->geometries, (CachedGeometry){geometry, 0});
        map_put(&cache->geometry_by_key, &key, sizeof key, index);
    }
    cache->geometries.items[index].last_frame = cache->frame;
    return cache->geometries.items[index].geometry;
}

static void drop_idle_geometry(SceneCache *cache)
{
    uint32_t kept = 0;
    map_free(&cache->geometry_by_key);
    for (size_t i = 0; i < cache->geometries.count; i++) {
        CachedGeometry entry = cache->geometries.items[i];
        if (entry.last_frame == cache->frame) {
            map_put(&cache->geometry_by_key, &entry.geometry->key, sizeof(uint64_t), kept);
            cache->geometries.items[kept++] = entry;
        } else {
            geometry_free(entry.geometry);
        }
    }
    cache->geometries.count = kept;
}

void cache_end_frame(SceneCache *cache)
{
    drop_idle_geometry(cache);
    size_t idle_bytes = 0;
    for (size_t i = cache->assets.count; i-- > 0;) {
        Asset *asset = cache->assets.items[i];
        if (asset->last_frame != cache->frame) {
            idle_bytes += asset_bytes(asset);
            if (idle_bytes > cache->budget) {
                forget_asset(asset);
            }
        }
    }
}
