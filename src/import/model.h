/* What any mesh file holds: meshes, where they stand, cameras and lights. */
#pragma once

#include "src/base/arena.h"
#include "src/import/mesh/mesh.h"

enum { MODEL_MAX_DEPTH = 1000 }; /* of nodes within nodes */

typedef struct {
    uint32_t mesh;
    uint32_t part;          /* 1 + the index of its node, or 0; a mesh's own `parts` replace it */
    double transform[3][4]; /* from the mesh to the model; finite, and it may mirror */
    char *name;             /* its node's; "" if that has none */
} ModelPlacement;

typedef struct {
    char *name; /* "" if it has none */
    char *node_name;
    bool is_orthographic;
    double fov;            /* vertical, in degrees */
    double height;         /* of the whole view, if orthographic */
    double near;           /* the depth at which its view starts */
    double to_world[3][4]; /* looking down -Z with +Y up; turns and moves, but never scales */
} ModelCamera;

typedef enum { MODEL_POINT_LIGHT, MODEL_SPOT_LIGHT, MODEL_SUN } ModelLightKind;

typedef struct {
    ModelLightKind kind;
    float color[3]; /* a sun's irradiance, or another's intensity */
    double position[3];
    double direction[3];             /* in which it shines; of any length */
    double inner_angle, outer_angle; /* from a spot's axis, in radians */
    bool has_range;                  /* the file would have it fade out at some distance */
} ModelLight;

typedef struct Rig Rig; /* see rig/rig.h */

/* An embedded image file, which MeshMaps point to. */
typedef struct {
    char *bytes; /* NULL if no map uses it */
    size_t size;
    uint64_t hash;
} ModelImage;

/* +Y is up and the unit is a metre, if the format says what its own are. */
typedef struct {
    ARRAY(Mesh) meshes; /* each is stored once, and placed at least once */
    ARRAY(ModelPlacement) placements;
    ARRAY(ModelCamera) cameras; /* in the order of a walk through the nodes */
    ARRAY(ModelLight) lights;
    ARRAY(char *) companions; /* other files that were read, such as an MTL or a glTF's buffers */
    ARRAY(ModelImage) images;
    FileRecords sources;  /* the file itself, then its companions, then the searches for files */
    Rig *rig;             /* what other poses can be made from; NULL if the format has none */
    bool is_pose;         /* its meshes and its placements' names are borrowed, or in `deformed` */
    uint32_t shape_count; /* of a serialized file, with those that are empty; else 0 */
    Arena deformed;
} Model;

/* Reads glTF, GLB, FBX, COLLADA, 3MF, Mitsuba's serialized meshes, or what mesh_read does, which
 * gives one mesh, placed once as it is. There is at least one placement, camera or light. Safe to
 * call from several threads at once. */
bool model_read(Model *model, const char *path, Error *error);

/* The suffixes that model_read knows, such as ".glb"; NULL past the last. ".gz" may follow each. */
const char *model_suffix(size_t index);

void model_free(Model *model);
