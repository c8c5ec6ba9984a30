/* Decides which of a geometry's primitives go in its grid. */
#pragma once

#include "src/compile/geometry/geometry.h"

/* Fills in `gridded`, `loose`, the bounds and `has_curved`. Primitives that no ray can hit are in
 * neither list. */
void choose_gridded(BakedGeometry *geometry, bool may_have_outliers);
