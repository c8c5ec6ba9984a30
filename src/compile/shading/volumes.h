/* Makes the scene's volumes: the distinct interiors of shapes, each a dielectric, a medium or both.
 */
#pragma once

#include "src/compile/compiler.h"

/* A vacuum if the node is NULL. */
Medium medium_of_node(const Node *node);

/* Puts the camera's medium in the first volume, which surrounds all the shapes. */
void set_camera_medium(Scene *scene, const Medium *medium);

/* What a shape with this material and medium, or NULL, encloses; NO_VOLUME if nothing. A failure is
 * shown at the shape, and sets the compiler's `has_failed`. */
uint32_t volume_of(Compiler *compiler, const Node *shape, const MaterialTraits *material,
                   const Medium *medium, const InheritedAttributes *attributes);
