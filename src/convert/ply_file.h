/* The lists of a `mesh` or `points` node, as a binary PLY file. */
#pragma once

#include "src/base/text.h"
#include "src/description/node.h"

bool ply_holds_property(const Node *node, Property property);

/* Whether the file would be read back as the same floats. A reader has to guess how colours are
 * encoded, and would take some for sRGB. */
bool ply_is_exact(const Node *node);

Text ply_encode(const Node *node);
