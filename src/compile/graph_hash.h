/* A hash of the scene graph's shapes, with their materials and models, to key the cache with.
 *
 * Unlike the fingerprint's hash (description/hash.h), it leaves out the lights, the camera and the
 * groups that hold nothing else; and it tells a node that is used twice from two equal nodes, since
 * only the first is instanced. It is never stored, so it may change between releases. */
#pragma once

#include "src/compile/compiler.h"

/* The references must be resolved. Fills the compiler's numbering. */
uint64_t hash_shape_graph(Compiler *compiler);
