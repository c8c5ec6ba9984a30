/* Makes the scene's volumes: the different things that shapes can be filled with. */
#pragma once

#include "src/compile/compiler.h"

/* The first volume, which has the camera's medium. */
void add_outer_volume(Compiler *compiler);

/* What a shape with this material and medium encloses; NO_VOLUME if nothing. A failure is shown at
 * the shape, and sets the compiler's `has_failed`. */
uint32_t volume_of(Compiler *compiler, const Node *shape, const MaterialTraits *material,
                   const Node *medium, bool is_hidden);
