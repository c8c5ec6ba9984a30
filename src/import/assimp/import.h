/* Makes a Model of assimp's scene: the part that glTF and FBX share. */
#pragma once

#include "src/base/map.h"
#include "src/import/assimp/library.h"
#include "src/import/model.h"

typedef struct Import Import;

struct Import {
    Model *model;
    const char *path;
    const struct aiScene *scene;
    Error *error;
    Map warnings; /* those given, since many meshes may share a material */

    /* What differs between the formats. A reader sets only these. */
    AssimpInput input;
    const void *document;
    void (*adjust_scene)(const struct aiScene *scene); /* or NULL */
    bool (*read_mesh)(Import *import, struct aiMesh *source, Mesh *mesh);
    const char *(*node_name)(const Import *import, const struct aiNode *node);
    bool (*add_camera)(Import *import, const struct aiNode *node,
                       const ModelPlacement *place); /* or NULL */
    char *(*find_image)(FileRecords *sources, const char *owner, const char *name);
};

/* Runs assimp and the callbacks in a child process, under the rules of subprocess.h. A crash there
 * is an error that names the file. */
bool import_model(Model *model, Import import, Error *error);

/* Fills the import's model from its scene. */
bool import_nodes(Import *import);

/* Copies positions, faces, normals and one set of texture coordinates. `name` is for messages. */
bool import_geometry(const Import *import, const struct aiMesh *source, const char *name,
                     unsigned uv_set, Mesh *mesh);

/* Copies the first set of vertex colours, as they are. */
void import_colors(const struct aiMesh *source, Mesh *mesh);

/* Gives the mesh one material, with default values, on all its triangles. */
MeshMaterial *import_new_material(Mesh *mesh, const char *name);

/* Sets `map` if the material has an image of that type, and it can be found. */
bool import_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                MeshMap *map);

/* Warns, once for each file, that `problem` applies to the thing called `name`. */
void import_warn(Import *import, const char *problem, const char *name);
