#include "src/render/grid/layout.h"

enum { MAX_TOP_SIDE = 4096 };

/* Flat and thin boxes need no special case, since every axis gets at least one cell. */
static LatticePoint cells_to_cover(const double size[3], double cell_side)
{
    uint32_t counts[3];
    for (int axis = 0; axis < 3; axis++) {
        counts[axis] = (uint32_t)fmax(ceil(size[axis] / cell_side - 1e-9), 1.0);
    }
    return (LatticePoint){counts[0], counts[1], counts[2]};
}

static uint32_t cells_on_longest_side(const double size[3], double longest, double cells)
{
    uint32_t side = 1;
    for (; side < MAX_TOP_SIDE; side++) {
        LatticePoint counts = cells_to_cover(size, longest / side);
        if ((double)counts.x * counts.y * counts.z >= cells) {
            break;
        }
    }
    return side;
}

Block grid_lay_out(Grid *grid, Box bounds, double cells)
{
    /* A grid is never tiny beside its own coordinates, whose rounding would then leap across it. */
    Vec3 extent = box_size(bounds);
    float span = maxf(max_component(extent), maxf(box_reach(bounds) / 65536.0f, 1e-30f));
    /* The grid fills at least half of the lattice, so this is the lattice's padding or more. */
    Box padded = box_padded(bounds, 4.0f * LATTICE_PADDING * LATTICE_UNIT * span);
    Vec3 corner = sub(padded.low, scale(abs3(padded.low), ULP));
    Vec3 end = add(padded.high, scale(abs3(padded.high), ULP));
    double size[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        size[axis] = (double)component(end, axis) - (double)component(corner, axis);
    }
    double longest = fmax(fmax(size[0], size[1]), fmax(size[2], (double)span));

    uint32_t side = cells_on_longest_side(size, longest, cells);
    Block top = {.shift = LATTICE_BITS, .size = cells_to_cover(size, longest / side)};
    while (1u << (LATTICE_BITS - top.shift) < side) {
        top.shift--;
    }
    grid->corner = corner;
    grid->scale = (float)(ldexp(side, (int)top.shift - LATTICE_BITS) / longest);
    grid->far =
        add(to_lattice(grid, bounds.high), broadcast(0.25f * LATTICE_PADDING * LATTICE_UNIT));
    grid->top_shift = top.shift;
    grid->top_width = top.size.x;
    grid->top_height = top.size.y;
    return top;
}
