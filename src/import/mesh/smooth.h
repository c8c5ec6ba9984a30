/* Normals for a mesh that has none. Each corner's is on the front of its own face, however its
 * neighbours are wound. They are not of unit length. The caller releases the values and the
 * indices. */
#pragma once

#include "src/import/mesh/mesh.h"

/* Smooths across every edge, even where the file repeats its vertices. */
MeshAttribute smooth_normals(const Mesh *mesh);

/* `groups` has a number for each triangle. Smooths between those that share a vertex's index and a
 * group, and gives those of group 0 no normals. */
MeshAttribute smooth_normals_in_groups(const Mesh *mesh, const uint32_t *groups);
