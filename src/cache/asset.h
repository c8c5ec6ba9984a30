/* A decoded file as the cache holds it, with what tells whether it is still current. */
#pragma once

#include "src/cache/cache.h"
#include "src/cache/transcript.h"
#include "src/compile/models/model_info.h"
#include "src/import/cameras.h"
#include "src/import/ies.h"

typedef enum {
    ASSET_MODEL,
    ASSET_IMAGE,
    ASSET_PHOTOMETRY,
    ASSET_CAMERAS,
    ASSET_KIND_COUNT
} AssetKind;

typedef struct Asset {
    AssetKind kind;
    char *path;       /* as the scene names it; an embedded image's label; NULL if it is inline */
    bool is_embedded; /* an image within a model's file */
    uint64_t key;     /* a hash of its content, wherever that came from */
    uint64_t serial;  /* no other asset of this cache has it, even with the same content */
    uint64_t read_in_run;
    uint64_t warned_in_run;  /* the last run that was given its warnings, or 0 */
    uint64_t skipped_in_run; /* the last run that warned of rendering without it, or 0 */
    uint64_t checked_in_run; /* the last run that checked a model's precision, or 0 */
    Transcript warnings;
    Error *error; /* NULL unless reading failed */
    Model model;
    ModelInfo info;
    Texels image;
    Photometry photometry;
    CameraFile cameras;
} Asset;

/* Makes an empty asset, for asset_read to fill. */
Asset *asset_create(SceneCache *cache, AssetKind kind, const char *path);

/* Reads the file, or else `embedded`. Different assets may be read on different threads. */
void asset_read(Asset *asset, const MeshMap *embedded);

/* Gives the asset to the cache. */
void asset_store(SceneCache *cache, uint64_t key, Asset *asset);

/* The asset that was stored with this key. NULL if there is none, or if reading it again might give
 * another result; then the cache forgets it. */
Asset *asset_find(SceneCache *cache, uint64_t key);

/* The hash of the bytes that were read from one of its files, for the frame's fingerprint. */
uint64_t asset_file_hash(const Asset *asset, const char *path);

size_t image_bytes(const Texels *image);

/* Frees an asset that was never stored in the cache. */
void asset_free(Asset *asset);
