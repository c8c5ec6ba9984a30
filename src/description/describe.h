/* The node table in words, for `render --describe`. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "src/base/error.h"
#include "src/description/node_table.h"

/* "a number, from 0 to 1; needs file". The numbers of this and the next follow the locale. */
Phrase describe_accepted(const Field *field);

/* The default as a scene would write it, or else what happens without the property. */
Phrase describe_default(const Field *field);

/* Lists one type's properties, or all the types if `type_name` is NULL. A name that is no type
 * fails with STATUS_BAD_COMMAND. */
bool describe_nodes(FILE *stream, const char *type_name, Error *error);
