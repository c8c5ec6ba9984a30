/* Which triangles meet at each edge. Files give no adjacency, and often repeat their vertices. */
#pragma once

#include "kernels/math/vector.h"
#include "src/import/mesh/mesh.h"

/* Corner c belongs to triangle c / 3. */
typedef struct {
    Vec3 *positions;
    uint32_t vertex_count;
    uint32_t *vertices; /* at each corner */
    uint32_t triangle_count;
} Triangles;

/* The edge from a corner to the next one of its triangle. */
typedef struct {
    uint32_t low, high; /* its vertices, in order of their indices */
    uint32_t corner;
} HalfEdge;

typedef ARRAY(HalfEdge) HalfEdges;

/* The mesh's own arrays. */
Triangles triangles_of_mesh(const Mesh *mesh);

/* A copy in which corners at the same position share a vertex. */
Triangles triangles_weld(const Triangles *triangles);

void triangles_free(Triangles *triangles);

/* Sorted so that those of one edge are adjacent. A triangle that repeats a vertex has none. */
HalfEdges half_edges_sorted(const Triangles *triangles);

/* How many half-edges, starting with the one at `first`, lie on its edge. */
size_t half_edges_on_edge(const HalfEdges *edges, size_t first);

/* Of the dihedral angle between two triangles on one edge: -1 if one continues the other's plane,
 * and 1 if they lie on top of each other. */
float dihedral_cosine(const Triangles *triangles, HalfEdge a, HalfEdge b);

static inline uint32_t next_corner(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline Vec3 corner_position(const Triangles *triangles, size_t corner)
{
    return triangles->positions[triangles->vertices[corner]];
}

static inline bool run_the_same_way(const Triangles *triangles, HalfEdge a, HalfEdge b)
{
    return triangles->vertices[a.corner] == triangles->vertices[b.corner];
}
