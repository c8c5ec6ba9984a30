/* The checks that need no evaluation. They cover branches that never run, and show all that they
 * find, whereas an evaluation stops at its first error. */
#pragma once

#include "parser/syntax/parse.h"

bool check_tree(const ParseInput *input, const Tree *tree);
