/* Makes the scene's materials, each once however many shapes wear it. */
#pragma once

#include "src/compile/compiler.h"

/* Each gives an index among the scene's materials. */
uint32_t material_of_node(Compiler *compiler, const Node *node);
uint32_t material_of_file(Compiler *compiler, const MeshMaterial *source);

/* The same material, but `invisible` where it is cut out, so that rays notice the holes. */
uint32_t material_with_holes_invisible(Compiler *compiler, uint32_t index);

/* Diffuse, for shapes that are given none: grey, or white under vertex colours. */
uint32_t plain_material(Compiler *compiler, bool is_white);
