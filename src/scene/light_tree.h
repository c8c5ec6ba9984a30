/* Builds the tree that kernels/lights/tree.h chooses lights with. */
#pragma once

#include "src/scene/scene.h"

/* What one light, or several, amount to. */
typedef struct {
    Box place;
    Box normals; /* the box around their unit normals: all of [-1, 1]^3 if they shine all ways */
    float intensity;
    uint32_t light; /* if it is one */
} LightBounds;

/* Fills the scene's tree, and tells each light its leaf. It reorders the array. */
void light_tree_build(Scene *scene, LightBounds *lights, uint32_t count);
