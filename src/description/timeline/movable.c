#include "src/description/timeline/movable.h"

#include "src/description/node_layout.h"
#include "src/description/node_table.h"

static bool is_transform(Property property)
{
    return property == PROP_SCALE || property == PROP_ROTATE || property == PROP_QUATERNION ||
           property == PROP_TRANSLATE || property == PROP_MATRIX;
}

bool is_movable(NodeType type, Property property)
{
    Kind kind = field_of(type, property)->kind;
    if (kind == KIND_NONE) {
        return false;
    }
    switch (type) {
    case NODE_CAMERA:
        return kind_table[kind].width > 0;
    case NODE_ENVIRONMENT:
        return property == PROP_ROTATE;
    case NODE_SPHERE:
        return is_transform(property) || property == PROP_CENTER;
    case NODE_MESH:
    case NODE_POINTS:
        return is_transform(property) || property == PROP_POSITIONS || property == PROP_NORMALS ||
               property == PROP_TIME;
    default:
        return node_table[type].class == CLASS_SHAPE && is_transform(property);
    }
}

NumberRun movable_numbers(const Node *node, Property property)
{
    Kind kind = field_of(node_type(node), property)->kind;
    if (kind == KIND_VECTOR_LIST) {
        VectorList list = node_vectors(node, property);
        return (NumberRun){list.numbers, 3 * list.count};
    }
    return (NumberRun){node_numbers(node, property), kind_table[kind].width};
}
