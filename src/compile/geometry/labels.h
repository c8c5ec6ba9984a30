/* Lists the labels of a flat scene's surfaces; see kernels/geometry/label.h. */
#pragma once

#include "src/compile/compiler.h"

/* It starts zeroed, but for the compiler. */
typedef struct {
    Compiler *compiler;
    Map first_part_by_mesh; /* among the flat scene's triangle_parts */
} Labeler;

bool has_labels(const Scene *scene);

/* Each top-level shape, group and instance takes the next id, even one that holds no shape. */
bool takes_default_id(const Node *top_level_node);

/* Goes on from `hash` with what labels depend on besides the graph of shapes: which of them the
 * film has, and the top-level groups without shapes, which that graph leaves out. */
uint64_t hash_labels(uint64_t hash, const Compiler *compiler);

/* Fails at the first node whose default id a float could not hold. */
bool check_default_ids(Compiler *compiler);

/* Appends a label for each run, as add_surfaces does a surface. A failure sets the compiler's
 * `has_failed`. */
void add_surface_labels(Labeler *labeler, const BakedGeometry *geometry, const PlacedNodes *shapes);
