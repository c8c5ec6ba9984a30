/* The flattened scene graph: instances of baked geometries, with their materials bound. It depends
 * on the shapes and their models, but not on the camera, the light nodes or the images' texels, so
 * it stays in the cache while those change. */
#pragma once

#include "kernels/scene.h"
#include "src/compile/geometry/geometry.h"
#include "src/compile/motion/flat_motion.h"
#include "src/compile/transform.h"
#include "src/description/node.h"
#include "src/film/attributes.h"
#include "src/import/mesh/mesh.h"

typedef enum { USE_COLOR, USE_DATA, USE_OPACITY, USE_NORMALS, USE_SKY, USE_BUMP } TextureUse;

/* An image texture, and where its texels are to come from. */
typedef struct {
    uint32_t texture;
    TextureUse use;
    const MeshMap *map;   /* in a model; NULL if an `image` node names the file */
    const Node *node;     /* that node, in the description at hand */
    uint32_t node_number; /* the same in any description; see NodeNumbering */
} ImageBinding;

typedef struct {
    uint64_t key;                  /* a hash of all that it was made from */
    ARRAY(uint64_t) geometry_keys; /* in the cache; the world's is the first */
    ARRAY(GeometryUse) geometry_uses;
    ARRAY(uint8_t) run_uses; /* the USED_ flags of each run of each geometry */
    ARRAY(Instance) instances;
    ARRAY(Box) instance_bounds; /* in world space; with the next, parallel to `instances` */
    ARRAY(Transform) instance_transforms;
    ARRAY(Surface) surfaces;
    ARRAY(Label) instance_labels; /* with the next two, a SceneLabels; empty if it has none */
    ARRAY(SurfaceLabel) surface_labels;
    ARRAY(uint32_t) triangle_parts;
    ARRAY(Matrix) shape_spaces;
    ARRAY(Material) materials;
    ARRAY(MaterialExtensions) material_extensions;
    ARRAY(Texture) textures; /* without their texels */
    ARRAY(ImageBinding) images;
    ARRAY(Instruction) instructions;
    ARRAY(float) ramp_values;
    ARRAY(Volume) volumes;     /* the first is left for the camera's medium */
    FilmAttributes attributes; /* Cryptomatte's manifests */
    FlatMotion motion;
    Box bounds;
    double placement_count; /* what counts towards MAX_PLACEMENTS */
    uint64_t placed_primitives;
    uint32_t features;
    uint32_t shade_kinds;
    bool instances_block_shadows;     /* as in a SceneView */
    uint32_t ranked_surfaces;         /* likewise */
    Box glass_boxes[MAX_GLASS_BOXES]; /* as in a SmoothGlass */
    uint32_t glass_box_count;

    /* The emitting primitives; see emitters.h. */
    bool has_emitter; /* even if it has no size, and so gives no light */
    uint64_t emitter_count;
    uint64_t emitter_key; /* a hash of all that decides their lights, but for texture contents */
    ARRAY(uint32_t) emission_textures;
} FlatScene;
