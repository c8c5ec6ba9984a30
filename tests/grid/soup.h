/* Scene text that the grids' tests share: a sky, random points, and a mesh of loose triangles. */
#pragma once

#define SOUP_PRELUDE                                                                 \
    "environment { }\n"                                                              \
    "fn point(i, k) = 2 * [random(i, k, 1), random(i, k, 2), random(i, k, 3)] - 1\n" \
    "fn soup(triangles) = mesh {\n"                                                  \
    "    positions = flatten(triangles)\n"                                           \
    "    faces = [3 * i + [0, 1, 2] for i in range(len(triangles))]\n"               \
    "}\n"
