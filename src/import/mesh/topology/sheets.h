/* Tells open sheets from the boundaries of solids. */
#pragma once

#include "src/import/mesh/topology/edges.h"

/* Whether each triangle is part of a sheet: a surface, flat or curved, that encloses no volume, or
 * whose faces are doubled back to back. A solid may have small cracks and holes. The triangles must
 * be welded. The caller releases the result. */
bool *find_sheets(const Triangles *triangles);
