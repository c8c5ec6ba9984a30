/* Seeded rays that are hard on a grid: along cells' faces and edges, at primitives' corners, and
 * from far away. */
#pragma once

#include "tests/support/compiled.h"

/* The rays are about `focus`. The caller releases them. */
Ray *draw_grid_rays(const Compiled *compiled, Box focus, uint32_t count);
