/* Normals for a mesh that has none. */
#pragma once

#include "src/import/mesh/mesh.h"

/* Three floats for each position, not of unit length. Release them with free(). */
float *smooth_normals(const Mesh *mesh);
