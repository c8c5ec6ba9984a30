/* Lays a top grid over a box. */
#pragma once

#include "kernels/grid/build.h"

/* Sets all of the grid but its arrays, and gives its top block, of about `cells` cubes. */
Block grid_lay_out(Grid *grid, Box bounds, double cells);
