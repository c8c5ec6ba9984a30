/* Measures how deeply instances overlap, with the grid of their OBBs. */
#pragma once

#include "kernels/grid/build.h"

/* A longer list is sampled. */
enum { MAX_OVERLAP_TESTS = 128 };

/* For each inherited pair of a grid and one of its OBBs: how many OBBs hold that one's centre. The
 * answer takes the place of the pair's first reference. */
DEVICE void count_overlaps(const GridBuild *build, uint32_t pair)
{
    const Grid *grid = &build->layouts[build->inherited.places[pair]].grid;
    Vec3 center = obb_center(grid->items[build->inherited.items[pair]]);
    Vec3 on_lattice = to_lattice(grid, center);
    LatticePoint point = {float_bits(on_lattice.x) & LATTICE_MASK,
                          float_bits(on_lattice.y) & LATTICE_MASK,
                          float_bits(on_lattice.z) & LATTICE_MASK};
    List list = leaf_list(grid, find_leaf(grid, point).cell);
    uint32_t stride = list.count / MAX_OVERLAP_TESTS + 1;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i += stride) {
        count += obb_contains(grid->items[grid->lists[list.first + i]], center) ? stride : 0;
    }
    build->first_reference[pair] = count;
}
