/* Normals for a mesh that has none. */
#pragma once

#include "src/import/mesh/mesh.h"

/* Three floats for each position, not of unit length. The caller releases them. */
float *smooth_normals(const Mesh *mesh);
