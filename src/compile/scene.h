/* The scene compiler: a description and its assets in, flat buffers for the device out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "kernels/wavefront/wave.h"
#include "src/base/array.h"
#include "src/base/error.h"
#include "src/cache/cache.h"
#include "src/compile/geometry/geometry.h"
#include "src/compile/motion/flat_motion.h"
#include "src/compile/view/viewpoint.h"
#include "src/film/attributes.h"
#include "src/film/settings.h"

typedef struct Description Description;
typedef struct Asset Asset;

/* The bytes of an ARRAY's items, and all the memory that it holds. */
#define array_bytes(array) ((array)->count * sizeof *(array)->items)
#define array_capacity_bytes(array) ((array)->capacity * sizeof *(array)->items)

/* A view of an ARRAY that the cache owns. */
#define BORROWED(Type)     \
    struct {               \
        const Type *items; \
        size_t count;      \
    }

#define borrow_array(view, array) ((view)->items = (array)->items, (view)->count = (array)->count)

/* What the command line says about the film; it overrides the scene. */
typedef struct {
    uint32_t width; /* 0 leaves the size alone */
    uint32_t height;
    uint32_t samples; /* 0 leaves it alone */
    bool has_seed;
    uint32_t seed;
    int frame;
    uint32_t view;       /* the one to compile for */
    const char *cameras; /* NULL, or a transforms.json whose views replace the scene's */
    Window crop; /* a width of 0 is the whole film; one that reaches outside it is a usage error */
} SceneOverrides;

/* Bytes that the cache owns. Equal keys mean equal bytes, so a device need upload them only once.
 */
typedef struct {
    uint64_t key;
    const void *data;
    size_t bytes;
} SceneBuffer;

typedef struct {
    uint32_t texture;
    SceneBuffer texels;
} SceneImage;

typedef struct {
    uint64_t count; /* photons for each sample */
    float first_radius;
    float unit_power;
    PhotonTarget target;
    SceneBuffer source_cdf; /* over the placed lights, then the distant ones */
} PhotonSetup;

typedef struct {
    SplatCloud cloud; /* but for its points */
    ARRAY(SplatPoint) points;
    float per_unit; /* the bins' fixed-point scale */
} SplatSetup;

/* The arrays of lights, repeated for each key of the shutter. They are empty if none moves. */
typedef struct {
    uint32_t segments;
    ARRAY(PointLight) points;
    ARRAY(DistantLight) distant;
    ARRAY(Laser) lasers;
    ARRAY(LightProfile) profiles; /* of all those point lights */
} LightKeys;

typedef struct {
    FilmSettings film;
    FilmAttributes attributes; /* for the EXR's header; the cache owns them */
    int frame;
    double time_limit; /* in seconds, or 0; whoever renders may set it, to bound the grids' build */
    uint64_t placed_primitives;      /* an instance counts each time it is placed */
    Box bounds;                      /* of all that is finite; it may be empty */
    double load_seconds;             /* of the compilation's time, that spent reading files */
    ARRAY(const char *) asset_paths; /* every file that this frame uses, each once */
    ARRAY(uint64_t) asset_hashes;    /* of the very bytes read from each of those */
    ARRAY(const Asset *) meshes;     /* those of them that are meshes */

    /* A few choices depend on the camera, so a scene is compiled for one view. It serves that one,
     * and those after it that would have compiled alike. */
    bool has_views; /* else there is one, which outputs do not number */
    uint32_t view_count;
    ARRAY(Viewpoint) views; /* from `served_first`, and at least those that it serves */
    uint32_t served_first;
    uint32_t first_view; /* the film holds this one, and as many that follow as it has room for */
    uint32_t served_end; /* the first view that it does not serve */

    /* What goes to the device; kernels/scene.h tells how it fits together. */
    PathSettings path;
    PhotonSetup photons;
    SplatSetup splat;
    uint32_t features;
    uint32_t shade_kinds;
    bool has_solid_textures;
    bool instances_block_shadows;
    uint32_t ranked_surfaces;
    SmoothGlass glass;                       /* its boxes are the cache's */
    ARRAY(const BakedGeometry *) geometries; /* the world's is the first */
    ARRAY(Texture) textures;                 /* their texels are the host's */
    ARRAY(SceneImage) images;                /* one for each image texture */
    ARRAY(Instruction) instructions;         /* of the texture programs */
    ARRAY(float) ramp_values;
    ARRAY(Volume) volumes;
    ARRAY(PointLight) point_lights;
    ARRAY(LightProfile) light_profiles;
    ARRAY(DistantLight) distant_lights;
    ARRAY(Laser) lasers;
    ARRAY(float) laser_cdf;
    LightKeys light_keys;
    ARRAY(Camera) camera_keys;
    ARRAY(SceneBuffer) light_tables; /* on the device they lie end to end */

    uint64_t shapes_key; /* a hash of all that the next eleven, and `geometries`, were made from */
    BORROWED(GeometryUse) geometry_uses;
    BORROWED(uint8_t) run_uses;
    BORROWED(Instance) instances;
    BORROWED(Box) instance_bounds; /* in world space, parallel to `instances` */
    BORROWED(Surface) surfaces;
    BORROWED(Label) instance_labels; /* with the next two, a SceneLabels */
    BORROWED(SurfaceLabel) surface_labels;
    BORROWED(uint32_t) triangle_parts;
    BORROWED(Matrix) shape_spaces;
    BORROWED(Material) materials;
    BORROWED(MaterialExtensions) material_extensions;
    const FlatMotion *motion;

    uint64_t lights_key; /* likewise for the next three */
    BORROWED(Light) lights;
    BORROWED(LightNode) light_tree;
    BORROWED(QuadtreeNode) emission_quadtrees;
} Scene;

/* An error in the scene or an asset is shown at its place, and leaves the error's message empty.
 * The scene refers to the cache, but not to the description. It must be freed, even after a
 * failure, before the cache compiles another. */
bool scene_compile(Scene *scene, Description *description, const SceneOverrides *overrides,
                   SceneCache *cache, Error *error);

/* One that the scene serves, by its number among all the views. */
static inline const Viewpoint *scene_viewpoint(const Scene *scene, uint32_t view)
{
    return &scene->views.items[view - scene->served_first];
}

/* Has the film hold `count` views from `first`, all of which the scene must serve. */
void scene_select_views(Scene *scene, uint32_t first, uint32_t count);

/* Prints each mesh file's bounds and material names. */
void scene_describe_meshes(const Scene *scene, FILE *stream);

void scene_free(Scene *scene);
