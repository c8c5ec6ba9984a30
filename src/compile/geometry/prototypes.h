/* Sorts the scene graph into prototypes: sets of shapes that share a space, and can be instanced.
 *
 * A node that is referred to once is merged into the prototype around it. One that is referred to
 * more often, or may move from frame to frame, or is blurred, becomes a prototype of its own, which
 * others place.
 */
#pragma once

#include "src/compile/references.h"

typedef struct {
    uint32_t prototype;
    GraphicsState state;
} Placement;

typedef struct {
    const Node *node; /* NULL for the world */
    PlacedNodes shapes;
    PlacedNodes world_only; /* lights, the camera and planes, which cannot be instanced */
    ARRAY(Placement) placements;
    uint64_t primitive_count; /* of its own shapes */
    bool has_quadrics;        /* spheres or cylinders, which only a similarity keeps round */
    bool depends_on_scale;    /* its surfaces do; known once it is instanced */
    uint32_t shape_segments;  /* as in a Movement; likewise */
    int height;               /* of the tree of placements below it */
    double copies;            /* in the whole scene */
} Prototype;

/* Each comes after all that it places, so the world is the last. */
typedef ARRAY(Prototype) Prototypes;

/* Of the part of the graph that has `wanted`. It adds its instances and lights to
 * `placement_count`, and fails if that passes the limit. */
bool build_prototypes(Compiler *compiler, NodeContents wanted, Prototypes *prototypes,
                      double *placement_count);

/* What is applied to a sphere, or to a model that has `fit`, before its own transform. A sphere has
 * no source. */
Transform innermost_transform(const Node *node, const ModelSource *source);

/* Whether it moves or deforms while the shutter is open, and so must be an instance of its own. */
bool is_placement_blurred(const Prototype *placed, const GraphicsState *state);

/* Appends a prototype's nodes as they stand once it is placed with `state`. */
void append_placed_nodes(PlacedNodes *target, const PlacedNodes *nodes, const GraphicsState *state);

void prototypes_free(Prototypes *prototypes);
