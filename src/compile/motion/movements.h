/* Gives the instances that move while the shutter is open their keys. */
#pragma once

#include "src/compile/compiler.h"

typedef struct {
    uint32_t instance;
    const Node *node;
    const AnimatedTransform *motion; /* NULL if it only deforms */
    uint32_t shape_segments;         /* as in a Movement */
} MovingInstance;

typedef ARRAY(MovingInstance) MovingInstances;

/* Whether no ray can be taken into its space at any time, though it has a size. */
bool is_always_flattened(const GraphicsState *state);

/* The segments of the geometries that shapes need, as a Movement's shape_segments. */
uint32_t count_shape_segments(const PlacedNodes *shapes);

/* Appends a geometry to the scene's for each key. Gives the first's index, or NONE after a failure.
 */
uint32_t add_deforming_geometry(Compiler *compiler, const PlacedNodes *shapes, uint32_t segments);

/* Once the flat scene has its surfaces and its geometries' uses. Planes must come last. It widens
 * the instances' bounds to all that they sweep. */
bool add_movements(Compiler *compiler, const MovingInstances *moving);

/* A movement's transform, at a share of the shutter. */
Transform movement_transform(const FlatMotion *motion, const Movement *movement, double share);
