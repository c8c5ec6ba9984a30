/* Makes the scene's textures, each once for each way that it is used. images.h completes them. */
#pragma once

#include "src/compile/compiler.h"

/* Each gives an index among the scene's textures, or NONE for no node or no map. A failure sets the
 * compiler's `has_failed`. */
uint32_t texture_of_node(Compiler *compiler, const Node *node, TextureUse use);
uint32_t texture_of_map(Compiler *compiler, const MeshMap *map, TextureUse use, float cutoff);

/* For a program's lookup of an `image` node, whatever its projection. */
uint32_t image_of_node(Compiler *compiler, const Node *node, TextureUse use);
bool is_triplanar(const Node *image);

/* The vertices' alpha times `factor`, with a cutoff on that product unless it is 0. */
uint32_t texture_of_vertex_alpha(Compiler *compiler, ColorInput factor, float cutoff);

/* The vertices' colour times a texture, which may be NONE. */
uint32_t texture_of_vertex_tint(Compiler *compiler, uint32_t tinted);

/* The set of coordinates that a texture reads; 0 for NONE. */
uint32_t uv_set_of(const Compiler *compiler, uint32_t texture);

/* A property that is a constant or a texture. */
ColorInput color_input(Compiler *compiler, const Node *node, Property property, TextureUse use);
NumberInput number_input(Compiler *compiler, const Node *node, Property property, TextureUse use);

/* Adds all of a texture but its texels and its inputs to a hash. */
uint64_t hash_texture_settings(uint64_t hash, const Texture *texture);

/* With which the host can look up the textures that have been bound, until another is added. */
SceneView view_of_textures(const Scene *scene);

/* Whether its value depends on how its shape or sky is placed in the world. */
bool texture_varies_in_world(const Texture *texture);
