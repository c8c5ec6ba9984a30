/* Lays a top grid over a plan's frame. */
#pragma once

#include "src/render/grid/plan.h"

/* Sets all of the layout but its first cell, and gives its top block, of about `cells` cells. */
Block lay_out_grid(GridLayout *layout, const GridPlan *plan, double cells);
