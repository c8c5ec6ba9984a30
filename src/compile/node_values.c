#include "src/compile/node_values.h"

Vec2 node_vec2(const Node *node, Property property)
{
    const double *numbers = node_numbers(node, property);
    return vec2((float)numbers[0], (float)numbers[1]);
}

Double3 node_double3(const Node *node, Property property)
{
    double v[3];
    node_vector(node, property, v);
    return (Double3){v[0], v[1], v[2]};
}

Vec3 node_vec3(const Node *node, Property property)
{
    return rounded(node_double3(node, property));
}

Transform transform_of_node(const Node *node)
{
    Transform t;
    if (node_is_set(node, PROP_MATRIX)) {
        memcpy(t.m, node_numbers(node, PROP_MATRIX), sizeof t.m);
        return t;
    }
    t = node_is_set(node, PROP_QUATERNION)
            ? transform_quaternion(node_numbers(node, PROP_QUATERNION))
            : transform_rotation(node_double3(node, PROP_ROTATE));
    return transform_from_parts(node_numbers(node, PROP_SCALE), t,
                                node_numbers(node, PROP_TRANSLATE));
}
