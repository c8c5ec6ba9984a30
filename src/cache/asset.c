#include "src/cache/asset.h"

#include <string.h>

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/base/map.h"
#include "src/base/path.h"
#include "src/import/image/texels_view.h"

Asset *asset_create(SceneCache *cache, AssetKind kind, const char *path)
{
    Asset *asset = allocate(1, sizeof *asset);
    *asset = (Asset){.kind = kind,
                     .path = path ? format_text("%s", path) : NULL,
                     .serial = ++cache->asset_count,
                     .read_in_run = cache->run};
    return asset;
}

void asset_free(Asset *asset)
{
    model_free(&asset->model);
    model_info_free(&asset->info);
    texels_free(&asset->image);
    photometry_free(&asset->photometry);
    camera_file_free(&asset->cameras);
    transcript_free(&asset->warnings);
    release(asset->error);
    release(asset->path);
    release(asset);
}

static void dispose_asset(void *asset)
{
    asset_free(asset);
}

static const StoreKind ASSETS = {dispose_asset};

static const FileRecords *sources_of(const Asset *asset)
{
    switch (asset->kind) {
    case ASSET_MODEL:
        return &asset->model.sources;
    case ASSET_PHOTOMETRY:
        return &asset->photometry.sources;
    case ASSET_CAMERAS:
        return &asset->cameras.sources;
    default:
        return &asset->image.sources;
    }
}

/* A scene can render without an image that fails to decode, and its fingerprint then needs the hash
 * of that file. A failed read leaves no file record, so one is made here. The read is then
 * repeated, in case the file changed in between. */
static bool read_image_file(Texels *image, const char *path, Error *error)
{
    if (texels_read(image, path, error)) {
        return true;
    }
    FileRecord record = file_record_make(path);
    if (record.stamp.kind == FILE_REGULAR && texels_read(image, path, error)) {
        release(record.path);
        return true;
    }
    array_push(&image->sources, record);
    return false;
}

typedef struct {
    Asset *asset;
    const MeshMap *embedded;
} Reading;

static bool read_by_kind(Asset *asset, const MeshMap *embedded, Error *error)
{
    switch (asset->kind) {
    case ASSET_MODEL:
        return model_read(&asset->model, asset->path, error);
    case ASSET_PHOTOMETRY:
        return ies_read(&asset->photometry, asset->path, error);
    case ASSET_CAMERAS:
        return camera_file_read(&asset->cameras, asset->path, error);
    default:
        return embedded ? mesh_map_read(&asset->image, embedded, error)
                        : read_image_file(&asset->image, asset->path, error);
    }
}

static void decode(void *argument)
{
    const Reading *reading = argument;
    Asset *asset = reading->asset;
    Error error = {0};
    if (!read_by_kind(asset, reading->embedded, &error)) {
        asset->error = allocate(1, sizeof error);
        *asset->error = error;
    }
}

/* A pipe has no content hash, so the current time is hashed instead, which makes the key unique. */
static uint64_t hash_source(uint64_t hash, const FileRecord *record)
{
    if (record->stamp.kind == FILE_STREAM) {
        double now = clock_seconds();
        return hash_bytes(hash_bytes(hash, record->path, strlen(record->path)), &now, sizeof now);
    }
    uint64_t word = record->stamp.kind == FILE_SEARCH ? record->stamp.match != 0 : record->hash;
    return hash_bytes(hash + record->stamp.kind, &word, sizeof word);
}

/* The suffixes of the name count too, since they choose the reader. */
static uint64_t content_key(const Asset *asset, const MeshMap *embedded)
{
    const char *name = path_file_name(asset->path);
    const char *suffixes = name + strcspn(name, ".");
    uint64_t key = hash_bytes(asset->kind, suffixes, strlen(suffixes));
    const FileRecords *sources = sources_of(asset);
    for (size_t i = 0; i < sources->count; i++) {
        key = hash_source(key, &sources->items[i]);
    }
    return embedded ? hash_bytes(key, &embedded->embedded_hash, sizeof(uint64_t)) : key;
}

void asset_read(Asset *asset, const MeshMap *embedded)
{
    transcript_record(&asset->warnings, decode, &(Reading){asset, embedded});
    asset->is_embedded = embedded != NULL;
    asset->key = content_key(asset, embedded);
    if (asset->kind == ASSET_MODEL) {
        asset->info = model_info_make(&asset->model);
    }
    if (!asset->error) {
        log_verbose("read %s", asset->path);
    }
}

size_t image_bytes(const Texels *image)
{
    return texel_size(image->format) * image->width * image->height;
}

void asset_store(SceneCache *cache, uint64_t key, Asset *asset)
{
    size_t bytes = texels_memory(&asset->image) + model_bytes(&asset->model) +
                   asset->photometry.values.capacity * sizeof(float) +
                   asset->cameras.cameras.capacity * sizeof(FileCamera);
    store_add(&cache->store, &ASSETS, key, asset, bytes);
}

/* A pipe cannot be read twice, and a damaged file need not be, so each serves a whole run. */
static bool is_current(Asset *asset, uint64_t run_start)
{
    bool is_same_run = asset->read_in_run >= run_start;
    if (asset->error && !is_same_run) {
        return false;
    }
    return file_records_hold(sources_of(asset), is_same_run);
}

Asset *asset_find(SceneCache *cache, uint64_t key)
{
    Asset *asset = store_find(&cache->store, &ASSETS, key);
    if (asset && !is_current(asset, cache->run_start)) {
        store_remove(&cache->store, &ASSETS, key);
        return NULL;
    }
    return asset;
}

uint64_t asset_file_hash(const Asset *asset, const char *path)
{
    const FileRecord *record = file_records_find(sources_of(asset), path);
    return record ? record->hash : 0;
}
