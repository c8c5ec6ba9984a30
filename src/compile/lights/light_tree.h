/* Builds the tree that kernels/light/tree.h chooses lights with. */
#pragma once

#include "src/compile/scene.h"

/* What one light, or several, amount to. */
typedef struct {
    Box place;
    Box normals; /* the box around their unit normals: all of [-1, 1]^3 if they shine all ways */
    float intensity;
    float cos_beam; /* as in a LightNode */
    uint32_t light; /* if it is one */
} LightBounds;

/* The placed lights that shine. */
typedef ARRAY(LightBounds) LightList;

Box all_normals(void);

/* Adds a light to the scene, and to the list unless it is dark. */
void add_placed_light(Scene *scene, LightList *list, Light light, LightBounds bounds);

/* Fills the scene's tree, and tells each light its leaf. It reorders the list. */
void light_tree_build(Scene *scene, LightList *list);
