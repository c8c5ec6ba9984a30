/* Gives image textures their texels. This is done for every scene, even one whose textures come
 * from the cache, so a changed image costs no more than reading it. */
#pragma once

#include "src/compile/compiler.h"

/* Completes the textures that have been added since the last call, and gives them their keys. */
bool bind_images(Compiler *compiler);

/* Adds an image that comes from no file, and gives its index. The textures before it must be bound.
 */
uint32_t add_computed_image(Compiler *compiler, Texture image, SceneBuffer texels);
