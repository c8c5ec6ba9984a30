/* Where a node stands, and what it inherits there. */
#pragma once

#include "src/compile/transform.h"

/* What the groups and instances around a node hand down to it. Each node is the nearest one's, or
 * NULL if none has any. */
typedef struct {
    const Node *material;
    const Node *medium;
    const Node *emitter; /* the group or instance that sets `emission` */
    const Node *namer;   /* the node whose `name` it goes by, which may be the shape itself */
    size_t is_hidden;    /* as wide as the others, so that the whole can be a map's key */
} InheritedAttributes;

typedef struct {
    Transform transform;
    InheritedAttributes inherited;
} Context;

Context context_none(void);

/* That of something which has `inner`, within a thing that has `outer`. */
Context context_within(const Context *outer, const Context *inner);
InheritedAttributes inherit_attributes(const InheritedAttributes *outer,
                                       const InheritedAttributes *inner);

/* That of a shape, group or instance, with its own transform, when it stands in `outer`. */
Context context_of_node(const Node *node, const Context *outer);
