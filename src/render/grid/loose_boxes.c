#include "src/render/grid/loose_boxes.h"

/* The padding is well beyond what rounding does to a primitive's test. */
static Box padded_bounds(const Primitive *primitive)
{
    Box bounds = primitive_bounds(primitive_read(primitive));
    return box_padded(bounds,
                      max_component(box_size(bounds)) / 16384 + 4 * ULP * box_reach(bounds));
}

static bool has_bounds(const LooseBox *box, Box bounds)
{
    Box own = box_between(box->low.point, box->high.point);
    return box_contains(own, bounds.low) && box_contains(own, bounds.high) &&
           box_contains(bounds, own.low) && box_contains(bounds, own.high);
}

/* The two triangles of a rectangle share a box, if it lies along the axes. */
LooseBoxes build_loose_boxes(Device *device, const Primitive *primitives, Members members,
                             uint32_t plane_count)
{
    LooseBox boxes[MOST_LOOSE];
    uint32_t count = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        Box bounds = padded_bounds(primitives + members.ids[i]);
        uint32_t box = 0;
        while (box < count && !has_bounds(&boxes[box], bounds)) {
            box++;
        }
        if (box == count) {
            boxes[count++] = (LooseBox){{bounds.low, 0}, {bounds.high, 0}};
        }
        boxes[box].low.members |= 1u << i;
    }
    return (LooseBoxes){device_upload(device, boxes, count * sizeof *boxes), count, plane_count};
}
