/* What one frame leaves for the next. */
#pragma once

#include "src/assets/mesh.h"
#include "src/base/map.h"
#include "src/scene/scene.h"

struct MeshAsset {
    char *path; /* as it was first named */
    Mesh mesh;
    bool is_read;
    Error *error; /* NULL unless reading failed */
    uint32_t id;  /* the same for every name of the file, and never given to another */
    uint32_t last_frame;
};

typedef struct {
    BakedGeometry *geometry;
    uint32_t last_frame;
} CachedGeometry;

struct SceneCache {
    uint32_t frame; /* counts compilations */
    ARRAY(MeshAsset *) meshes;
    Map mesh_by_path;
    ARRAY(CachedGeometry) geometries;
    Map geometry_by_key;
};

/* The file is not read before cache_read_assets. */
MeshAsset *cache_mesh(SceneCache *cache, const char *path);

/* Reads the files that this frame has asked for, several at a time. */
void cache_read_assets(SceneCache *cache);

/* The geometry with this key; if it is new, it is empty. */
BakedGeometry *cache_geometry(SceneCache *cache, uint64_t key, bool *is_new);

/* Drops the geometry that this frame did not use, and unused meshes once there are many. */
void cache_end_frame(SceneCache *cache);
