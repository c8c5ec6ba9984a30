/* Directions by longitude and latitude. +Y is north, longitude 0 is -Z, and +X is to the east. */
#pragma once

#include "kernels/math/vector.h"

DEVICE Vec3 direction_at(float longitude, float latitude)
{
    float level = cosf(latitude);
    return vec3(level * sinf(longitude), sinf(latitude), -level * cosf(longitude));
}

/* The length of a direction's level part. */
DEVICE float cos_latitude(Vec3 direction)
{
    return length(vec3(direction.x, 0.0f, direction.z));
}

/* On a map of the whole globe, with longitude 0 in the middle and the south pole at v = 0. */
DEVICE Vec2 equirectangular_uv(Vec3 direction)
{
    return vec2(fmaf(atan2f(direction.x, -direction.z), 0.5f * INV_PI, 0.5f),
                fmaf(atan2f(direction.y, cos_latitude(direction)), INV_PI, 0.5f));
}

DEVICE Vec3 equirectangular_direction(Vec2 uv)
{
    return direction_at((uv.x - 0.5f) * (2.0f * PI), (uv.y - 0.5f) * PI);
}
