#include "src/render/grid/layout.h"

#include "src/compile/double3.h"

enum { MAX_TOP_SIDE = 4096 };

/* On the lattice. It covers the rounding in the walk. */
#define MIN_MARGIN (4 * (double)LATTICE_UNIT)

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

/* One of the lattice's axes. Lengths are in the items' space, and from the frame's origin. */
typedef struct {
    Double3 direction;
    double stretch;
    double low, high; /* of the items */
    double margin;
    double padding; /* between the items and the lattice's side, so that no rounding leads out */
} Axis;

static void measure_axes(const GridPlan *plan, Axis axes[3])
{
    const GridFrame *frame = &plan->frame;
    const Vec3 directions[] = {frame->axes.x, frame->axes.y, frame->axes.z};
    double span = (double)max_component(mul(box_size(frame->bounds), inverse3(frame->cell_shape)));
    double corner_rounding = 2 * (double)(ULP * box_reach(plan->grid.bounds));
    for (uint32_t i = 0; i < 3; i++) {
        Axis *axis = &axes[i];
        double terms = (double)(3.0f * average(abs3(directions[i])));
        axis->direction = widened(directions[i]);
        axis->stretch = (double)component(frame->cell_shape, i);
        axis->low = (double)component(frame->bounds.low, i);
        axis->high = (double)component(frame->bounds.high, i);
        axis->margin = terms * (double)plan->error;
        /* The grid fills at least half of the lattice, which has a rounding of its own. */
        double lattice_margin = 2 * MIN_MARGIN * span * axis->stretch;
        axis->padding = 16 * fmax(axis->margin, lattice_margin) + terms * corner_rounding;
    }
}

static Vec3 lattice_corner(const GridFrame *frame, const Axis axes[3])
{
    Double3 corner = widened(frame->origin);
    for (int i = 0; i < 3; i++) {
        corner = double3_add(corner, axes[i].direction, axes[i].low - axes[i].padding);
    }
    return rounded(corner);
}

/* `scale` takes a length that is not stretched to the lattice. */
static void map_to_lattice(GridLayout *layout, const GridFrame *frame, const Axis axes[3],
                           double scale)
{
    Vec3 corner = lattice_corner(frame, axes);
    Double3 corner_offset = double3_add(widened(corner), widened(frame->origin), -1);
    Vec4 rows[3];
    float margins[3];
    float low[3];
    float high[3];
    for (uint32_t i = 0; i < 3; i++) {
        const Axis *axis = &axes[i];
        double factor = scale / axis->stretch;
        double start = double3_dot(axis->direction, corner_offset);
        double margin = fmax(axis->margin * factor, MIN_MARGIN);
        Double3 row = double3_add((Double3){0}, axis->direction, factor);
        rows[i] = vec4(rounded(row), component(corner, i));
        margins[i] = (float)margin;
        low[i] = (float)(1 + (axis->low - start) * factor - 4 * margin);
        high[i] = (float)(1 + (axis->high - start) * factor + 4 * margin);
    }
    layout->grid.to_lattice = (Matrix){rows[0], rows[1], rows[2]};
    layout->grid.lattice_bounds =
        box_between(vec3(low[0], low[1], low[2]), vec3(high[0], high[1], high[2]));
    layout->margin = vec3(margins[0], margins[1], margins[2]);
    layout->min_shift = (uint32_t)ilogbf(max_component(layout->margin) / LATTICE_UNIT) + 2;
}

Block lay_out_grid(GridLayout *layout, const GridPlan *plan, double cells)
{
    Axis axes[3];
    measure_axes(plan, axes);
    double size[3];
    for (int i = 0; i < 3; i++) {
        size[i] = (axes[i].high - axes[i].low + 2 * axes[i].padding) / axes[i].stretch;
    }
    double longest = fmax(fmax(size[0], size[1]), size[2]);
    uint32_t side = cells_on_longest_side(size, longest, cells);
    Block top = {.shift = LATTICE_BITS,
                 .size = cells_to_cover(size, longest / side),
                 .item_count = plan->members.count};
    while (1u << (LATTICE_BITS - top.shift) < side) {
        top.shift--;
    }
    *layout = (GridLayout){.grid = plan->grid};
    map_to_lattice(layout, &plan->frame, axes,
                   ldexp(side, (int)top.shift - LATTICE_BITS) / longest);
    layout->grid.top_shift = top.shift;
    layout->grid.top_width = top.size.x;
    layout->grid.top_height = top.size.y;
    return top;
}
