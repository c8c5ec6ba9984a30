/* What one frame leaves for the next. */
#pragma once

#include "src/base/map.h"
#include "src/compile/scene.h"
#include "src/import/model.h"

typedef enum { ASSET_MODEL, ASSET_IMAGE, ASSET_KIND_COUNT } AssetKind;

/* A file, or an image within one. */
struct Asset {
    AssetKind kind;
    char *path;           /* as it was first named */
    uint32_t id;          /* the same for every name of the file, and never given to another */
    const MeshMap *map;   /* of this frame, if the image is to be read through a model */
    uint32_t last_frame;  /* that asked for it */
    uint32_t last_listed; /* the last frame whose scene has taken note of it, or 0 */
    bool is_read;
    Error *error; /* NULL unless reading failed */
    Model model;
    Texels image;
};

typedef struct {
    BakedGeometry *geometry;
    uint32_t last_frame;
} CachedGeometry;

/* The tables that sample a sky; see EnvironmentMap. */
typedef struct {
    uint64_t key;
    ARRAY(float) entries;
    uint32_t width;
    uint32_t height;
    float average; /* of its radiance */
} SkyTables;

struct SceneCache {
    size_t budget;
    uint32_t frame; /* counts compilations */
    ARRAY(Asset *) assets;
    Map asset_by_path[ASSET_KIND_COUNT];
    ARRAY(CachedGeometry) geometries;
    Map geometry_by_key;
    SkyTables last_sky;
};

/* The file is not read before cache_read_assets. */
Asset *cache_asset(SceneCache *cache, AssetKind kind, const char *path);

/* Reads the files that this frame has asked for, several at a time. */
void cache_read_assets(SceneCache *cache);

size_t image_bytes(const Texels *image);

/* The geometry with this key; if it is new, it is empty. */
BakedGeometry *cache_geometry(SceneCache *cache, uint64_t key, bool *is_new);

/* Drops the geometry that this frame did not use, and unused assets once there are many. */
void cache_end_frame(SceneCache *cache);
