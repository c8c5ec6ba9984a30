#include "src/scene/cache.h"

#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"

/* A mesh may be back in a later frame, but a long sequence of them must not fill the memory. */
enum { MAX_IDLE_TRIANGLES = 20 * 1000 * 1000 };

SceneCache *scene_cache_create(void)
{
    return allocate(1, sizeof(SceneCache));
}

static void geometry_free(BakedGeometry *geometry)
{
    array_free(&geometry->primitives);
    array_free(&geometry->normals);
    array_free(&geometry->runs);
    array_free(&geometry->gridded);
    array_free(&geometry->loose);
    free(geometry);
}

static void forget_mesh(MeshAsset *asset)
{
    mesh_free(&asset->mesh);
    free(asset->error);
    asset->mesh = (Mesh){0};
    asset->error = NULL;
    asset->is_read = false;
}

void scene_cache_free(SceneCache *cache)
{
    if (!cache) {
        return;
    }
    for (size_t i = 0; i < cache->meshes.count; i++) {
        forget_mesh(cache->meshes.items[i]);
        free(cache->meshes.items[i]->path);
        free(cache->meshes.items[i]);
    }
    for (size_t i = 0; i < cache->geometries.count; i++) {
        geometry_free(cache->geometries.items[i].geometry);
    }
    array_free(&cache->meshes);
    array_free(&cache->geometries);
    map_free(&cache->mesh_by_path);
    map_free(&cache->geometry_by_key);
    free(cache);
}

/* Two names of one file give one asset. */
static uint32_t add_mesh(SceneCache *cache, const char *path)
{
    uint32_t id = (uint32_t)cache->meshes.count;
    char *real = realpath(path, NULL);
    const char *identity = real ? real : path;
    if (!map_find(&cache->mesh_by_path, identity, strlen(identity), &id)) {
        MeshAsset *asset = allocate(1, sizeof *asset);
        asset->path = format_text("%s", path);
        asset->id = id;
        array_push(&cache->meshes, asset);
        map_put(&cache->mesh_by_path, identity, strlen(identity), id);
    }
    map_put(&cache->mesh_by_path, path, strlen(path), id);
    free(real);
    return id;
}

MeshAsset *cache_mesh(SceneCache *cache, const char *path)
{
    uint32_t id = 0;
    if (!map_find(&cache->mesh_by_path, path, strlen(path), &id)) {
        id = add_mesh(cache, path);
    }
    cache->meshes.items[id]->last_frame = cache->frame;
    return cache->meshes.items[id];
}

static void read_mesh(MeshAsset *asset)
{
    Error error = {0};
    if (mesh_read(&asset->mesh, asset->path, &error)) {
        log_verbose("read %s: %u triangles", asset->path, asset->mesh.triangle_count);
    } else {
        asset->error = allocate(1, sizeof error);
        *asset->error = error;
    }
    asset->is_read = true;
}

void cache_read_assets(SceneCache *cache)
{
    ARRAY(MeshAsset *) unread = {0};
    for (size_t i = 0; i < cache->meshes.count; i++) {
        MeshAsset *asset = cache->meshes.items[i];
        if (asset->last_frame == cache->frame && !asset->is_read) {
            array_push(&unread, asset);
        }
    }
#pragma omp parallel for schedule(dynamic) if (unread.count > 1)
    for (size_t i = 0; i < unread.count; i++) {
        read_mesh(unread.items[i]);
    }
    array_free(&unread);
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
    uint64_t idle_triangles = 0;
    for (size_t i = cache->meshes.count; i-- > 0;) {
        MeshAsset *asset = cache->meshes.items[i];
        if (asset->last_frame != cache->frame) {
            idle_triangles += asset->mesh.triangle_count;
            if (idle_triangles > MAX_IDLE_TRIANGLES) {
                forget_mesh(asset);
            }
        }
    }
}
