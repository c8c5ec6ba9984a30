/* What the steps of a scene's compilation share. scene.c gives their order. */
#pragma once

#include "parser/document.h"
#include "src/scene/cache.h"
#include "src/scene/transform.h"

/* The limits of a scene, as the manual gives them. */
enum {
    MAX_NESTING = 4000,                 /* of groups and instances */
    MAX_PLACEMENTS = 50 * 1000 * 1000,  /* of instances and lights, with nesting multiplied out */
    MAX_PRIMITIVES = 500 * 1000 * 1000, /* in one geometry */
    MAX_EMITTERS = 100 * 1000 * 1000,   /* primitives that shine, as placed */
};
#define MAX_COORDINATE 1e12f

/* What the groups and instances around a node hand down to it. */
typedef struct {
    Transform transform;
    const Node *material; /* the nearest one's; NULL if none has any */
    bool is_hidden;
} Context;

/* A mesh node's triangles, from its file or its lists. */
typedef struct {
    const Mesh *mesh;
    uint64_t key; /* equal for equal meshes */
    uint32_t uses;
} MeshSource;

/* A shape, light or camera where it stands. The context includes the node's own transform. */
typedef struct {
    const Node *node;
    const MeshSource *source; /* for a mesh */
    Context context;
} Part;

typedef ARRAY(Part) Parts;

typedef struct {
    Document *document;
    SceneCache *cache;
    Scene *scene;
    Error *error;
    Arena arena;

    /* From the survey. */
    Map uses;           /* how often each group and box is named, by node */
    Map source_by_node; /* into `sources` */
    ARRAY(MeshSource *) sources;
    ARRAY(Mesh *) inline_meshes;

    Map asset_paths;        /* those that the scene lists already */
    Map material_by_origin; /* a node or a file's material, into the scene's */
    Map geometry_by_key;    /* into the scene's */
    Parts fixtures;         /* the lights and the camera, in the world */
    ARRAY(Transform) instance_transforms;
} Compiler;

/* Lists a file that the frame depends on. The string must last as long as the scene. */
void note_asset_path(Compiler *compiler, const char *path);

void compiler_free(Compiler *compiler);

/* Reports a fault at a node, and is false. */
#define fail_at(compiler, node, ...) \
    document_error((compiler)->document, (compiler)->error, node_place(node), __VA_ARGS__)

#define fail_at_property(compiler, node, property, ...)                                          \
    document_error((compiler)->document, (compiler)->error, node_property_place(node, property), \
                   __VA_ARGS__)
