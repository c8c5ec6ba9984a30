/* Normals for a mesh that has none. */
#pragma once

#include "src/import/mesh/mesh.h"

/* They are not of unit length. The caller releases the values and the indices. */
MeshAttribute smooth_normals(const Mesh *mesh);
