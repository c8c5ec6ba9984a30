/* The materials of an OBJ: the names that its faces use, and the MTL libraries that define them. */
#pragma once

#include "src/base/map.h"
#include "src/import/cursor.h"
#include "src/import/mesh/mesh.h"

/* Something in a material that the renderer cannot honour. */
typedef struct {
    uint32_t material;
    const char *library;
    size_t line;
    char *name;
} MtlOmission;

/* Starts zeroed, but for the mesh. */
typedef struct {
    Mesh *mesh;
    Map indices;    /* from a name to its place in the mesh's materials */
    Map files_seen; /* libraries that were read, and names that were not found */
    ARRAY(MtlOmission) omissions;
    bool lacks_library;
} MaterialSet;

/* The index of a material, which is added as undefined if it is new. No name gives MESH_NONE. */
uint32_t mtl_material(MaterialSet *set, Cursor *cursor);

/* Reads the libraries that the rest of an OBJ's line names. A missing one is a warning. */
bool mtl_read_libraries(MaterialSet *set, Cursor *obj);

/* Once the mesh has its faces, warns of what their materials leave out, and of one that is
 * undefined though the libraries were all found. */
void mtl_warn(const MaterialSet *set, const char *obj_path);

void mtl_free(MaterialSet *set);
