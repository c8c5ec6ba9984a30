/* Builds the tree that kernels/light/tree.h chooses lights with. */
#pragma once

#include "src/compile/scene.h"

/* Conservative bounds on the position, orientation and intensity of one light or several. */
typedef struct {
    Box box;
    Box normals; /* the box around their unit normals: all of [-1, 1]^3 if they emit in every
                    direction */
    float intensity;
    float cos_beam; /* as in a LightNode */
    uint32_t light; /* its index, if it is one */
} LightBounds;

typedef ARRAY(LightBounds) LightList;

typedef ARRAY(QuadtreeNode) QuadtreeNodes;

/* The lights that have a position: the emitting primitives, then the point lights. */
typedef struct {
    ARRAY(Light) lights;
    ARRAY(LightNode) nodes;
    QuadtreeNodes quadtrees;
} LightTree;

Box all_normals(void);

/* Adds a light to an unbuilt tree, and its bounds to the list unless it is dark. */
void add_placed_light(LightTree *tree, LightList *list, Light light, LightBounds bounds);

/* Fills the tree's nodes, and tells each light its leaf. It reorders the list. */
void light_tree_build(LightTree *tree, LightList *list);
