/* Splits a polygon in space into triangles. It may be concave, slightly bent, or reach its holes
 * through keyholes: slits whose two sides coincide. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const float *positions;  /* x, y, z */
    const uint32_t *corners; /* indices into the positions */
    uint32_t count;          /* of corners; at least 3 */
} Polygon;

/* Whether the triangles (0, 1, 2), (0, 2, 3)... cover the polygon exactly, as in any convex one. */
bool polygon_is_fan(Polygon polygon);

/* Always count - 2 triangles, wound like the polygon, each as three corner numbers from 0 to
 * count - 1. The caller releases them. */
uint32_t *polygon_triangulate(Polygon polygon);
