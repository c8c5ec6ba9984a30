/* Makes a Model of assimp's scene: the part that FBX and COLLADA share. */
#pragma once

#include "src/base/map.h"
#include "src/import/assimp/library.h"
#include "src/import/model.h"
#include "src/import/rig/affine.h"

/* In the names of the nodes that assimp makes of the parts of an FBX node's transform. */
#define FBX_HELPER "$AssimpFbx$_"

typedef struct Import Import;

struct Import {
    /* What differs between the formats. A reader sets only these. */
    const Contents *contents;
    const char *suffix;                   /* picks the importer */
    void (*rewrite)(Contents *contents);  /* changes or replaces the bytes for assimp */
    void (*adjust_scene)(Import *import); /* or NULL */
    void (*read_material)(Import *import, const struct aiMaterial *source, MeshMaterial *material);

    Model *model;
    const char *path;
    const struct aiScene *scene;
    Error *error;
    Map warnings;     /* those given, since many meshes may share a material */
    Map node_by_name; /* an index in the next, or MESH_NONE if several nodes have the name */
    ARRAY(Affine) node_transforms; /* to the model; both are filled for the first skin */
};

/* Runs assimp and the callbacks in a child process, under the rules of subprocess.h. A crash there
 * is an error that names the file. */
bool import_model(Model *model, Import import, Error *error);

/* Fills the import's model from its scene. */
bool import_nodes(Import *import);

/* Fills a zeroed mesh, which stays without vertices if there is nothing to draw. `to_model` is the
 * transform of the node that has it. */
bool import_mesh(Import *import, const struct aiNode *node, const Affine *to_model,
                 const struct aiMesh *source, Mesh *mesh);

/* Moves a mesh's vertices, within its node's space, to where its joints hold them at rest. */
void import_skin(Import *import, const struct aiNode *node, const Affine *to_model,
                 const struct aiMesh *source);

Affine affine_of_assimp(const struct aiMatrix4x4 *matrix);

/* If the map is not set yet, and the material has an image of that type that can be found, sets
 * it. The image replaces the `width` numbers of its value, which become 1. */
void import_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                MeshMap *map, float *value, size_t width);

/* The same for the emission, which becomes black if its image is missing. */
void import_emission_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                         MeshMaterial *material);

/* Warns if the material has an image of that type. `what` names the type. */
void import_ignore_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                       const char *what);

/* Whether the name of the program that wrote the file has these words. */
bool import_is_from(const Import *import, const char *words);

/* A value in a scene's or a node's metadata, or NULL. */
const void *import_metadata(const struct aiMetadata *metadata, const char *key,
                            aiMetadataType type);

/* Warns, once for each file, that `problem` applies to the thing called `name`. */
void import_warn(Import *import, const char *problem, const char *name);

/* The same, but only for the first thing that has the problem. */
void import_warn_of_first(Import *import, const char *problem, const char *name);
