/* Makes the scene's materials, each once however many shapes are bound to it. */
#pragma once

#include "src/compile/compiler.h"

/* Each gives an index among the scene's materials. */
uint32_t material_of_node(Compiler *compiler, const Node *node);
uint32_t material_of_file(Compiler *compiler, const MeshMaterial *file, bool has_vertex_alphas);

/* The same material, but mixed with `invisible` by its opacity. Traversal skips a cut-out, but
 * stops at that null boundary, so a medium can end there. */
uint32_t material_with_null_cut_outs(Compiler *compiler, uint32_t index);

/* Diffuse, for shapes that are given none: grey, or white under vertex colours. */
uint32_t default_material(Compiler *compiler, bool is_white);
