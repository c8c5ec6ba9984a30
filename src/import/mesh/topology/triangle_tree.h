/* A small bounding volume hierarchy, for the few rays that a reader casts at its own mesh. */
#pragma once

#include "kernels/math/box.h"
#include "src/import/mesh/topology/edges.h"

typedef struct {
    Box box;
    uint32_t second;   /* an inner node's second child; the first follows it. 0 in a leaf */
    uint32_t triangle; /* a leaf's */
} TreeNode;

typedef struct {
    const Triangles *triangles;
    ARRAY(TreeNode) nodes;
} TriangleTree;

typedef struct {
    Vec3 origin;
    Vec3 direction;
    float near, far;
    uint32_t triangle; /* the nearest hit so far, which is at `far`; or MESH_NONE */
} TreeRay;

/* Over the listed triangles, of which there is at least one. It reorders the list. The caller frees
 * the nodes. */
TriangleTree triangle_tree_build(const Triangles *triangles, uint32_t *list, size_t count);

void triangle_tree_intersect(const TriangleTree *tree, TreeRay *ray);

/* One triangle's test, for a reader whose rays are too few to pay for a tree. */
void tree_ray_intersect(TreeRay *ray, const Vec3 corners[3], uint32_t triangle);
