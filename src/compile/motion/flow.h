/* Lists where a flat scene's points are in the frames on either side; see SceneFlow. */
#pragma once

#include "src/compile/compiler.h"

/* It starts zeroed, but for the compiler. Its map must be freed. */
typedef struct {
    Compiler *compiler;
    Map first_flow_by_shapes;
} FlowLister;

/* For each instance, in order. */
void add_instance_flow(Compiler *compiler, const GraphicsState *state);

/* Appends a record for each run, as add_surfaces does a surface. A failure sets the compiler's
 * `has_failed`. */
void add_surface_flows(FlowLister *lister, const BakedGeometry *geometry,
                       const PlacedNodes *shapes);
