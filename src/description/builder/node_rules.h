/* The checks on a finished node that involve more than one property. */
#pragma once

#include "src/description/node.h"
#include "src/diagnostics/diagnostics.h"

/* Shows the first rule that the node breaks, if any. */
bool check_node_rules(Diagnostics *diagnostics, const Node *node);
