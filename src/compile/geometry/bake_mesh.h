/* Turns a mesh into triangles, a run for each of its materials. */
#pragma once

#include "src/compile/compiler.h"

typedef enum { SMOOTH_AS_GIVEN, SMOOTH_ALL, SMOOTH_NONE } Smoothing;

Smoothing smoothing_of(const Node *node);

/* `whole` describes all of the shape's triangles as one run. */
void bake_mesh(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun whole);

/* The mesh's triangle for each of the primitives that it is baked to. The caller releases them. */
uint32_t *baked_triangle_order(const Mesh *mesh);
