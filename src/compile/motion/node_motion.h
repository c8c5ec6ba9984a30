/* How single nodes move: their transforms, and their models' placements and vertices. */
#pragma once

#include "src/compile/compiler.h"

/* A mesh or points node whose model changes. Posing is slow and poses are large, so it has a
 * timeline of its own. */
typedef struct ModelKeys {
    Timeline timeline;
    const ModelSource **sources; /* at each key; all have the same placements and lights */
} ModelKeys;

/* One of a model's placements, whose vertices move. */
typedef struct MeshKeys {
    const ModelKeys *model;
    size_t placement;
    uint64_t hash; /* of its vertices at every key, among those of its node */
    bool blurs;    /* they move while the shutter is open, and not only between frames */
} MeshKeys;

/* That of transform_of_node, or of an environment's `rotate`. */
const AnimatedTransform *own_motion(Compiler *compiler, const Node *node);

/* That of a sphere's centre, or of a model's `fit`. */
const AnimatedTransform *innermost_motion(Compiler *compiler, const Node *node);

/* Each is NULL if there is no such motion. A failure sets the compiler's `has_failed`. */
const ModelKeys *model_keys(Compiler *compiler, const Node *node);
const AnimatedTransform *placement_motion(Compiler *compiler, const ModelKeys *model,
                                          size_t placement);
const MeshKeys *mesh_keys(Compiler *compiler, const ModelKeys *model, size_t placement);

bool deforms_in_shutter(const MeshKeys *keys);

/* The shape with its vertices at a moment, which must be at one of their keys. */
PlacedNode deformed_shape(const PlacedNode *shape, Moment moment);
