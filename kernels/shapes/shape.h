/* The one place that chooses among the kinds of primitive. */
#pragma once

#include "kernels/features.h"
#include "kernels/shapes/plane.h"
#include "kernels/shapes/primitive.h"
#include "kernels/shapes/sphere.h"
#include "kernels/shapes/triangle.h"

/* For a primitive from a grid, read with the probe's axes. */
DEVICE Crossing bounded_cross(const Probe *probe, PrimitiveVectors p, uint32_t features)
{
    if ((features & FEATURE_CURVED) && tag_kind(p.tag) == PRIMITIVE_SPHERE) {
        return sphere_cross(probe, p.a, p.b.x);
    }
    return triangle_cross(probe, p.a, p.b, p.c);
}

DEVICE Crossing primitive_cross(const Probe *probe, PrimitiveVectors p)
{
    if (tag_kind(p.tag) == PRIMITIVE_PLANE) {
        return plane_cross(probe, p.a, p.b, p.c);
    }
    return bounded_cross(probe, p, FEATURE_CURVED);
}

DEVICE Contact primitive_contact(PrimitiveVectors p, Vec2 uv)
{
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_SPHERE:
        return sphere_contact(p.a, p.b.x, uv);
    case PRIMITIVE_PLANE:
        return plane_contact(p.a, p.b, p.c, uv);
    default:
        return triangle_contact(p.a, p.b, p.c, uv);
    }
}
