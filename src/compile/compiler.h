/* What the steps of a scene's compilation share. scene.c gives their order. */
#pragma once

#include "src/cache/cache.h"
#include "src/compile/context.h"
#include "src/compile/limits.h"
#include "src/description/description.h"

/* A loop over fewer items is not worth waking the threads. */
enum { WORTH_THREADS = 1 << 15 };

/* The meshes of a mesh or points node, from its file or its lists. */
typedef struct {
    const Model *model;
    uint64_t key;        /* equal for equal models */
    uint32_t uses;       /* by nodes */
    uint32_t *mesh_uses; /* by the model's own placements */
    Box bounds;          /* empty until it is needed */
} ModelSource;

/* A shape, light or camera where it stands. The context includes the node's own transform. */
typedef struct {
    const Node *node;
    ModelSource *source; /* for a mesh or points, with which of its meshes */
    uint32_t mesh;
    Context context;
} Part;

typedef ARRAY(Part) Parts;

/* What a material, with all its parts if it is a mix, asks of the surfaces that wear it. */
typedef struct {
    uint32_t shade_kinds;
    bool is_cut_out;
    bool is_textured;
    bool lets_shadows_through;
    bool mixes_indices;
    float solid_ior; /* 0 unless it refracts */
    int32_t priority;
} MaterialTraits;

typedef enum { USE_COLOR, USE_DATA, USE_OPACITY, USE_NORMALS, USE_SKY } TextureUse;

/* An image texture whose file has yet to be read. */
typedef struct {
    uint32_t texture;
    Asset *asset;
    TextureUse use;
    const Node *node; /* NULL if a mesh file names it */
} PendingImage;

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

    /* From the survey. */
    Map uses;           /* how often each group and box is named, by node */
    Map source_by_node; /* into `sources` */
    ARRAY(ModelSource *) sources;
    ARRAY(Model *) inline_models;
    const Model *camera_model;

    /* Each of these maps finds what has been made already, by what it was made from. */
    Map asset_paths;
    Map geometry_by_key;
    Map material_by_origin;
    Map unholed_by_material;
    Map texture_by_origin;
    Map volume_by_value;

    ARRAY(MaterialTraits) traits; /* beside the scene's materials */
    ARRAY(int) texture_depths;    /* beside its textures */
    ARRAY(PendingImage) pending_images;
    Parts fixtures; /* the lights and the camera, in the world */
    ARRAY(Transform) instance_transforms;
    const Node *largest_emitter; /* NULL if no shape emits */
    uint32_t largest_emitter_size;
    Manifest manifests[MATTE_KINDS];
} Compiler;

static inline const Mesh *mesh_of_part(const Part *part)
{
    return &part->source->model->meshes.items[part->mesh];
}

/* Lists a file that the frame depends on. The string must last as long as the scene. */
void note_asset_path(Compiler *compiler, const char *path);

/* Reads the files that have been asked for, and counts the time as loading. */
void read_assets(Compiler *compiler);

/* Fails at the node's `file` if the asset could not be read, and else lists its files. */
bool accept_asset(Compiler *compiler, const Node *node, const Asset *asset);

/* Fails at the node if the box is too far out for floats to trace. */
bool check_reach(Compiler *compiler, const Node *node, Box bounds);

/* Reports that the node lies deeper than MAX_NESTING, and is false. */
bool fail_too_deep(Compiler *compiler, const Node *node);

void compiler_free(Compiler *compiler);

/* Reports a fault at a node, and is false. */
#define fail_at(compiler, node, ...) \
    description_error((compiler)->description, (compiler)->error, node_place(node), __VA_ARGS__)

#define fail_at_property(compiler, node, property, ...)           \
    description_error((compiler)->description, (compiler)->error, \
                      node_property_place(node, property), __VA_ARGS__)
