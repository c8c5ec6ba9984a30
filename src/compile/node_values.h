/* A node's properties, as the compiler's vectors and transforms. */
#pragma once

#include "src/compile/transform.h"
#include "src/description/node.h"

Vec2 node_vec2(const Node *node, Property property);
Vec3 node_vec3(const Node *node, Property property);
Double3 node_double3(const Node *node, Property property);

/* The node's `matrix`, or its `scale`, `rotate` and `translate`. */
Transform transform_of_node(const Node *node);
