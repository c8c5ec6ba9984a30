/* A model before it is posed: a tree of nodes, with skins, morph targets, animations and material
 * variants. The terms are glTF's. A reader fills it once, and each pose makes a Model of it. */
#pragma once

#include "src/base/arena.h"
#include "src/import/model.h"
#include "src/import/rig/affine.h"

/* What one morph target adds to one attribute, at the vertices that it moves. */
typedef struct {
    uint32_t target;
    uint32_t attribute; /* see rig_attribute */
    uint32_t count;
    uint32_t *vertices;
    float *deltas;
} RigMorph;

typedef struct {
    uint32_t joint; /* among its skin's */
    float weight;   /* a vertex's add up to 1 */
} RigInfluence;

typedef struct {
    uint32_t variant;
    uint32_t material;
} RigMapping;

typedef struct {
    Mesh mesh;         /* in the bind pose, with no materials; empty if there is nothing to draw */
    uint32_t material; /* MESH_NONE if it has none */
    ARRAY(RigMapping) mappings;
    ARRAY(RigMorph) morphs;
    RigInfluence *influences; /* NULL unless it can be skinned */
    uint32_t influences_per_vertex;
    uint32_t joints_needed; /* one more than the largest that has any weight */
} RigPrimitive;

typedef struct {
    uint32_t joint_count; /* at least 1 */
    uint32_t *nodes;
    Affine *inverse_bind_matrices;
} RigSkin;

typedef struct {
    char *name;
    uint32_t parent; /* this and the next two may be MESH_NONE */
    uint32_t skin;
    uint32_t light;
    Trs trs;
    Affine *matrix; /* in place of `trs`, unless it is NULL */
    uint32_t first_primitive;
    uint32_t primitive_count;
    size_t first_weight; /* one for each morph target */
    uint32_t weight_count;
    Trs *instances; /* the copies of its primitives, within its transform; NULL for just one */
    uint32_t instance_count;
} RigNode;

typedef enum { RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, RIG_WEIGHTS } RigProperty;
typedef enum { RIG_LINEAR, RIG_STEP, RIG_CUBIC_SPLINE } RigInterpolation;

typedef struct {
    uint32_t node;
    RigProperty property;
    RigInterpolation interpolation;
    uint32_t key_count; /* at least 1 */
    uint32_t width;     /* of one value; that of the node's property */
    const float *times;
    const float *values; /* a cubic spline's key has an in-tangent, a value and an out-tangent */
} RigChannel;

typedef struct {
    char *name;
    ARRAY(RigChannel) channels;
    double start, end; /* in seconds; no key lies outside them */
} RigAnimation;

struct Rig {
    ARRAY(RigNode) nodes;
    ARRAY(uint32_t) parents_first; /* every node, each after its parent */
    ARRAY(uint32_t) shown;         /* the nodes whose primitives and lights are in the scene */
    ARRAY(RigPrimitive) primitives;
    ARRAY(MeshMaterial) materials;
    ARRAY(RigSkin) skins;
    ARRAY(double) weights;    /* of the morph targets, at rest */
    ARRAY(ModelLight) lights; /* each at the origin, shining down -Z */
    ARRAY(RigAnimation) animations;
    ARRAY(char *) variants;
    uint32_t *zeros; /* the triangle_materials of every mesh, since each has one material */
    Arena arena;     /* holds that, and what nodes, skins, animations and variants point to */
};

typedef struct {
    uint32_t animation; /* MESH_NONE for the rest pose */
    uint32_t variant;   /* MESH_NONE for the default materials */
    double time;
} RigPose;

#define RIG_REST_POSE ((RigPose){MESH_NONE, MESH_NONE, 0})

/* Adds the meshes, placements and lights of a pose to a model that has none, and which borrows
 * from the rig from then on. Every pose has the same placements in the same order. False if a
 * transform or a vertex leaves the range of a float. */
bool rig_pose(const Rig *rig, RigPose pose, Model *model);

/* The transform from each node to the model, at rest. The caller releases them. */
Affine *rig_rest_transforms(const Rig *rig);

/* Gives the points and lines a radius that suits the size of the model at rest. */
void rig_size_points_and_lines(Rig *rig);

/* The attributes of a mesh, numbered. */
enum {
    RIG_POSITIONS,
    RIG_NORMALS,
    RIG_TANGENTS,
    RIG_COLORS,
    RIG_ALPHAS,
    RIG_FIRST_UVS,
    RIG_ATTRIBUTE_COUNT = RIG_FIRST_UVS + MESH_UV_SETS
};

MeshAttribute *rig_attribute(Mesh *mesh, uint32_t attribute);
size_t rig_attribute_width(uint32_t attribute);

/* Brings an attribute's values into the range that mesh.h promises. False if they are positions,
 * and one is not finite. */
bool rig_clean_attribute(Mesh *mesh, uint32_t attribute);

size_t rig_bytes(const Rig *rig);

/* Accepts NULL. */
void rig_free(Rig *rig);
