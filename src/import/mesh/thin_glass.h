/* Most formats cannot say whether glass is a solid or a window of one face, so its shape tells. */
#pragma once

#include "src/import/mesh/mesh.h"

/* Makes glass thin where its faces are a sheet. A material that also bounds a solid gets a thin
 * copy, of the same name. */
void make_glass_sheets_thin(Mesh *mesh);
