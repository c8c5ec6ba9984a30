/* Axis-aligned boxes. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    Vec3 low, high;
} Box;

DEVICE Box box_between(Vec3 low, Vec3 high)
{
    Box box = {low, high};
    return box;
}

DEVICE Box box_empty(void)
{
    return box_between(broadcast(INFINITY), broadcast(-INFINITY));
}

DEVICE bool box_is_empty(Box box)
{
    return !(box.low.x <= box.high.x);
}

DEVICE bool box_contains(Box box, Vec3 point)
{
    return min_component(min3(sub(point, box.low), sub(box.high, point))) >= 0.0f;
}

DEVICE Box box_union(Box a, Box b)
{
    return box_between(min3(a.low, b.low), max3(a.high, b.high));
}

DEVICE Box box_padded(Box box, float margin)
{
    return box_between(sub(box.low, broadcast(margin)), add(box.high, broadcast(margin)));
}

DEVICE Vec3 box_center(Box box)
{
    return add(scale(box.low, 0.5f), scale(box.high, 0.5f));
}

DEVICE Vec3 box_size(Box box)
{
    return sub(box.high, box.low);
}

/* The size of its largest coordinate. */
DEVICE float box_reach(Box box)
{
    return max_component(max3(abs3(box.low), abs3(box.high)));
}
