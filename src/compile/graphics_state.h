/* The graphics state, as in RenderMan and pbrt: the current transform, and the attributes that a
 * node inherits from the groups and instances around it. */
#pragma once

#include "kernels/geometry/label.h"
#include "src/compile/motion/animated.h"
#include "src/description/node.h"

typedef enum { SIDES_UNSET, SIDES_FRONT, SIDES_BOTH } EmittingSides;

/* Each node is that of the nearest ancestor which has one, or NULL. */
typedef struct {
    const Node *material;
    const Node *medium;
    const Node *emitter;    /* the group or instance that sets `emission` */
    const Node *named_node; /* the node whose `name` it goes by, which may be the shape itself */
    uint32_t sides;         /* an EmittingSides */
    uint16_t is_hidden;     /* these leave no padding, so that the whole can be a map's key */
    uint16_t is_shadowless;

    /* The factor by which the scene, but not a file's own nodes, has scaled volumes; 0 stands
     * for 1. A file's absorption goes by it. */
    double volume_scale;
} InheritedAttributes;

typedef struct {
    Transform transform;
    InheritedAttributes inherited;
    Label label;                     /* inherited too, but it has no bearing on surfaces */
    const AnimatedTransform *motion; /* the transform at other times; NULL if it is still */
} GraphicsState;

GraphicsState graphics_state_default(void);

/* The state of a node that has `inner` within a parent that has `outer`. */
GraphicsState graphics_state_compose(const GraphicsState *outer, const GraphicsState *inner);
InheritedAttributes inherit_attributes(const InheritedAttributes *outer,
                                       const InheritedAttributes *inner);

/* Applies a transform of the scene's before all those that the state has. */
void graphics_state_prepend(GraphicsState *state, const Transform *first,
                            const AnimatedTransform *motion);

EmittingSides sides_of_node(const Node *node);

/* The state of a shape, group or instance, with its own transform and its `motion`, whose parent
 * has `outer`. */
GraphicsState graphics_state_of_node(const Node *node, const AnimatedTransform *motion,
                                     const GraphicsState *outer);
