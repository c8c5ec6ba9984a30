/* Checked nodes and assets in, flat buffers out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "kernels/wavefront/wave.h"
#include "src/base/array.h"
#include "src/base/error.h"
#include "src/compile/geometry/geometry.h"
#include "src/film/attributes.h"
#include "src/film/settings.h"

typedef struct Description Description;

/* What one frame leaves for the next: the assets read so far, and the geometry made of them. */
typedef struct SceneCache SceneCache;
typedef struct Asset Asset;

SceneCache *scene_cache_create(void);
void scene_cache_free(SceneCache *cache);

/* The most that is kept of what the current scene does not use. 0 keeps nothing idle. */
void scene_cache_set_budget(SceneCache *cache, size_t bytes);

/* A run is the frames of one scene. An asset's warnings are given once in each run that uses it. */
void scene_cache_begin_run(SceneCache *cache);

/* What the command line says about the film; it overrides the scene. */
typedef struct {
    uint32_t width; /* 0 leaves the size alone */
    uint32_t height;
    uint32_t samples; /* 0 leaves it alone */
    bool has_seed;
    uint32_t seed;
    int frame;
    Window crop; /* a width of 0 is the whole film; one that reaches outside it is a usage error */
} SceneOverrides;

typedef struct {
    uint64_t key; /* the same in every frame */
    const void *texels;
    size_t bytes;
} SceneImage;

typedef struct {
    uint64_t count; /* for each sample */
    float first_radius;
    float unit_power;
    PhotonTarget target;
    ARRAY(float) source_cdf;
} PhotonPlan;

typedef struct {
    SplatCloud cloud; /* but for its points */
    ARRAY(SplatPoint) points;
    float per_unit; /* of the bins */
} SplatPlan;

typedef struct {
    FilmSettings film;
    FilmAttributes attributes; /* for the EXR's header; they are freed with the scene */
    int frame;
    float world_to_camera[16]; /* as OpenEXR defines them: left-handed, row vectors */
    float world_to_ndc[16];
    bool has_world_to_ndc;           /* a panorama has none */
    uint64_t placed_primitives;      /* an instance counts each time it is placed */
    double load_seconds;             /* of the compilation's time, that spent reading files */
    ARRAY(const char *) asset_paths; /* every file that this frame uses, each once */
    ARRAY(const Asset *) meshes;     /* those of them that are meshes */

    /* What goes to the device; kernels/scene.h tells how it fits together. */
    PathSettings path;
    PhotonPlan photons;
    SplatPlan splat;
    uint32_t features;
    uint32_t shade_kinds;
    bool has_solid_textures;
    ARRAY(const BakedGeometry *) geometries; /* the world's is the first */
    ARRAY(Instance) instances;
    ARRAY(Box) instance_bounds; /* in the world, beside `instances` */
    ARRAY(Surface) surfaces;
    ARRAY(Matrix) own_spaces;
    ARRAY(Material) materials;
    ARRAY(Texture) textures; /* their texels are the host's, and among `images` */
    ARRAY(SceneImage) images;
    ARRAY(Volume) volumes;
    ARRAY(Light) lights;
    ARRAY(PointLight) point_lights;
    ARRAY(LightNode) light_tree;
    ARRAY(DistantLight) distant_lights;
    ARRAY(float) light_tables;
} Scene;

/* A fault in the scene or an asset is shown at its place in the document, and leaves the error's
 * message empty. The scene refers to the cache, but not to the document. It must be freed, even
 * after a failure, before the cache is used again. */
bool scene_compile(Scene *scene, Description *description, const SceneOverrides *overrides,
                   SceneCache *cache, Error *error);

/* Prints each mesh file's bounds and material names. */
void scene_describe_meshes(const Scene *scene, FILE *stream);

void scene_free(Scene *scene);
