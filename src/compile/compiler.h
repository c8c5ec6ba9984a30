/* What the steps of a scene's compilation share. scene.c gives their order. */
#pragma once

#include "src/base/map.h"
#include "src/cache/asset.h"
#include "src/compile/flat_scene.h"
#include "src/compile/graphics_state.h"
#include "src/compile/limits.h"
#include "src/compile/node_values.h"
#include "src/compile/scene.h"
#include "src/description/description.h"

/* A loop over fewer items is not worth waking the threads. */
enum { MIN_PARALLEL_ITEMS = 1 << 15 };

typedef struct {
    Asset *asset;
    uint64_t key;            /* in the cache */
    const MeshMap *embedded; /* NULL for a file */
    bool is_stored;          /* until then, the table owns the asset */
} AssetRequest;

/* The assets that this scene has asked for; see assets.h. */
typedef struct {
    ARRAY(AssetRequest) requests;
    size_t read_count; /* the later requests await read_assets */
    Map request_by_path[ASSET_KIND_COUNT];
    Map listed_paths;
} AssetTable;

/* A model in one pose, from a file or from inline lists, with how often this scene's nodes refer to
 * it. */
typedef struct {
    Asset *asset;
    Asset *at_rest;   /* the same, unless that is a pose of this; see models/model_pose.h */
    bool shares_file; /* with a source in another pose */
    uint32_t index;   /* among the scene's, in order of first use */
    uint32_t uses;
} ModelSource;

/* A mesh or points node. */
typedef struct {
    const Node *node;
    ModelSource *source;
} ModelNode;

/* A group or a box. */
typedef struct {
    uint32_t uses;
    uint32_t contents; /* see node_contents */
} NodeUse;

/* See references.h. */
typedef struct {
    ARRAY(NodeUse) uses;
    Map use_by_node;
    ARRAY(ModelNode) models;
    Map model_by_node;
} References;

/* The shapes, and the nodes that they refer to, numbered so that equal graphs get equal numbers.
 * That lets a cached value refer to the nodes of a later description. */
typedef struct {
    ARRAY(const Node *) nodes;
    Map number_by_node;
} NodeNumbering;

/* A shape, light or camera with its graphics state, which includes a shape's own transform. */
typedef struct {
    const Node *node;
    const ModelSource *source; /* for a mesh or points, with which of its meshes */
    uint32_t mesh;             /* or among the scene's lights, which of the model's lights */
    GraphicsState state;
    const struct MeshKeys *mesh_keys; /* NULL unless its vertices move */
} PlacedNode;

typedef ARRAY(PlacedNode) PlacedNodes;

/* Of the scene's records of lights. */
typedef struct {
    size_t points;
    size_t distant;
    size_t lasers;
} LightCounts;

/* What surfaces need to know of a material, with all its parts if it is a mix. */
typedef struct {
    uint32_t shade_kinds;
    bool is_cut_out;
    bool is_textured;
    bool passes_shadow_rays;
    bool has_several_iors;
    bool transmits_diffusely;
    bool has_subsurface;
    bool may_be_smooth_solid;
    bool is_anisotropic; /* so it needs the shape's tangents */
    float interior_ior;  /* 0 unless it refracts */
    int32_t priority;
} MaterialTraits;

/* The names of one kind of matte, each once. */
typedef struct {
    ARRAY(const char *) names;
    Map id_by_name;
} Manifest;

typedef struct {
    Description *description;
    SceneCache *cache;
    Scene *scene;
    Error *error;
    bool has_failed; /* in a step that goes on regardless */
    Arena arena;

    AssetTable assets;
    References references;
    NodeNumbering numbering;
    FlatScene *flat; /* it may be changed only while it is being built */
    PlacedNodes lights;
    Transform camera_parent;  /* the transform of the groups around the camera */
    const Asset *camera_file; /* NULL unless the overrides name one */
    bool suits_one_position;  /* a step has used where the camera stands */

    /* See the files of motion/. */
    bool has_moving_shapes;                 /* known once their graph is hashed */
    const AnimatedTransform *camera_motion; /* that of camera_parent */
    ARRAY(LightCounts) light_ends;          /* where each of `lights` ends */
    ARRAY(const struct ModelKeys *) model_keys;
    Map model_keys_by_node;

    Map texture_by_origin;
    Map ramp_by_values;
    ARRAY(ImageBinding) unbound_images;
    ARRAY(uint64_t) texture_keys; /* content hashes, parallel to the scene's textures once bound */

    /* Only for building a flat scene. Each map finds what has been made already. */
    Map geometry_by_key;
    Map material_by_origin;
    Map null_cut_out_by_material;
    Map volume_by_value;
    ARRAY(MaterialTraits) traits; /* parallel to the materials */
    const Node *largest_emitter;  /* NULL if no shape emits */
    uint32_t largest_emitter_size;
    Manifest manifests[MATTE_KINDS];
} Compiler;

static inline const Mesh *mesh_of_shape(const PlacedNode *shape)
{
    return &shape->source->asset->model.meshes.items[shape->mesh];
}

/* Fails at the node if the box is too far out for floats to trace. */
bool check_coordinates(Compiler *compiler, const Node *node, Box bounds);

/* Reports that the node lies deeper than MAX_NESTING, and is false. */
bool fail_too_deep(Compiler *compiler, const Node *node);

void compiler_free(Compiler *compiler);

/* Reports an error at a node, and is false. */
#define fail_at(compiler, node, ...) \
    description_error((compiler)->description, (compiler)->error, node_place(node), __VA_ARGS__)

#define fail_at_property(compiler, node, property, ...)           \
    description_error((compiler)->description, (compiler)->error, \
                      node_property_place(node, property), __VA_ARGS__)
