/* The properties that may depend on `time`. */
#pragma once

#include "src/description/node.h"

bool is_movable(NodeType type, Property property);

/* All the numbers of a movable property, or its default's if it is unset. */
typedef struct {
    const double *numbers;
    size_t count;
} NumberRun;

NumberRun movable_numbers(const Node *node, Property property);
