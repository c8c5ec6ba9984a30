/* The checks that need no evaluation. They cover branches that never run, and show all that they
 * find, whereas an evaluation stops at its first error. */
#pragma once

#include "parser/syntax/parse.h"

bool check_tree(const ParseInput *input, const Tree *tree);

/* The evaluator needs this too, as a function or an included file may set any node's property. */
void report_unknown_property(Diagnostics *diagnostics, Place place, NodeType type,
                             const char *name);
