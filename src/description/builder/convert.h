/* Checks a value against a property's row in the table, and packs it as a node stores it. */
#pragma once

#include "src/description/builder/builder.h"
#include "src/description/node_table.h"

/* Fills in a setting that has only its property and span. */
bool convert_value(Builder *builder, const Field *field, Value value, Setting *setting);
