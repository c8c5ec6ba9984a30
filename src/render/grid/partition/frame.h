/* How a grid is turned and stretched to suit its items. */
#pragma once

#include "src/render/grid/partition/items.h"

typedef struct {
    Basis axes;
    Vec3 cell_shape; /* the proportions of a cell's sides, along those */
    Vec3 origin;
    Box bounds; /* of the items, along the axes and from the origin */
} GridFrame;

/* The plain frame, of cubic cells on the world's axes, unless nearly all the members are aligned.
 * `bounds` holds them, and its centre becomes a turned frame's origin. */
GridFrame choose_frame(const Items *items, Members members, Box bounds);

bool is_plain(const GridFrame *frame);

/* Makes the frame's bounds those of the members. */
void fit_frame(GridFrame *frame, const Items *items, Members members);
