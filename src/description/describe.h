/* The node table in words, for `render --describe`. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "src/base/error.h"

/* Lists one type's properties, or all the types if `type_name` is NULL. A name that is no type
 * fails with STATUS_BAD_COMMAND. */
bool describe_nodes(FILE *stream, const char *type_name, Error *error);
