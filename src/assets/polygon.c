/* Ear clipping: a corner is an ear if it is convex and its triangle holds no other corner, and
 * cutting ears off one by one triangulates the polygon. A cut changes only the ears beside it, so
 * the whole takes quadratic time. */
#include "src/assets/polygon.h"

#include <math.h>
#include <stdlib.h>

#include "src/base/memory.h"

typedef struct {
    double axis[3];
} Vector;

/* A corner in the polygon's plane, in a counter-clockwise ring of those not yet cut off. */
typedef struct {
    double x, y;
    uint32_t previous, next;
    bool is_ear;
} Corner;

/* Relative to the first corner, so that a polygon far from the origin keeps its precision. */
static Vector offset_of(Polygon polygon, uint32_t corner)
{
    const float *origin = polygon.positions + 3 * (size_t)polygon.corners[0];
    const float *point = polygon.positions + 3 * (size_t)polygon.corners[corner];
    return (Vector){{(double)point[0] - (double)origin[0], (double)point[1] - (double)origin[1],
                     (double)point[2] - (double)origin[2]}};
}

/* The normal of the triangle (0, corner - 1, corner), as long as twice its area. */
static Vector fan_normal(Polygon polygon, uint32_t corner)
{
    Vector a = offset_of(polygon, corner - 1);
    Vector b = offset_of(polygon, corner);
    return (Vector){{a.axis[1] * b.axis[2] - a.axis[2] * b.axis[1],
                     a.axis[2] * b.axis[0] - a.axis[0] * b.axis[2],
                     a.axis[0] * b.axis[1] - a.axis[1] * b.axis[0]}};
}

static Vector polygon_normal(Polygon polygon)
{
    Vector sum = {{0}};
    for (uint32_t corner = 2; corner < polygon.count; corner++) {
        Vector normal = fan_normal(polygon, corner);
        for (int i = 0; i < 3; i++) {
            sum.axis[i] += normal.axis[i];
        }
    }
    return sum;
}

/* A fan reaches outside the polygon only where a triangle that faces backwards cancels it. */
bool polygon_is_fan(Polygon polygon)
{
    Vector front = polygon_normal(polygon);
    for (uint32_t corner = 2; corner < polygon.count; corner++) {
        Vector normal = fan_normal(polygon, corner);
        double facing = 0;
        for (int i = 0; i < 3; i++) {
            facing += normal.axis[i] * front.axis[i];
        }
        if (facing < 0) {
            return false;
        }
    }
    return true;
}

/* Dropping an axis rounds nothing, so corners that coincide or line up still do. */
static Corner *flatten(Polygon polygon)
{
    Vector normal = polygon_normal(polygon);
    int dropped = fabs(normal.axis[0]) > fabs(normal.axis[1]) ? 0 : 1;
    dropped = fabs(normal.axis[dropped]) > fabs(normal.axis[2]) ? dropped : 2;
    double mirror = normal.axis[dropped] < 0 ? -1 : 1;
    Corner *ring = allocate(polygon.count, sizeof *ring);
    for (uint32_t i = 0; i < polygon.count; i++) {
        Vector offset = offset_of(polygon, i);
        ring[i].x = offset.axis[(dropped + 1) % 3] * mirror;
        ring[i].y = offset.axis[(dropped + 2) % 3];
        ring[i].previous = (i + polygon.count - 1) % polygon.count;
        ring[i].next = (i + 1) % polygon.count;
    }
    return ring;
}

/* Positive for a left turn. */
static double turn(const Corner *a, const Corner *b, const Corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const Corner *ring, const Corner *corner)
{
    return turn(&ring[corner->previous], corner, &ring[corner->next]);
}

static bool coincide(const Corner *a, const Corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Whether `other` keeps the triangle (a, tip, c) from being cut off. */
static bool blocks(const Corner *ring, const Corner *other, const Corner *tip)
{
    const Corner *a = &ring[tip->previous];
    const Corner *c = &ring[tip->next];
    if (turn(c, a, other) < 0 || turn(a, tip, other) < 0 || turn(tip, c, other) < 0) {
        return false;
    }
    /* A keyhole visits a point twice. The twin matters only if an edge of it runs into the ear. */
    if (coincide(other, tip)) {
        const Corner *before = &ring[other->previous];
        const Corner *after = &ring[other->next];
        return (turn(a, tip, before) > 0 && turn(tip, c, before) > 0) ||
               (turn(a, tip, after) > 0 && turn(tip, c, after) > 0);
    }
    return !coincide(other, a) && !coincide(other, c);
}

static void test_ear(Corner *ring, uint32_t index)
{
    Corner *tip = &ring[index];
    double area = turn_at(ring, tip);
    tip->is_ear = area >= 0;
    if (area <= 0) {
        return; /* cutting off a corner without area changes nothing, so it is always safe */
    }
    for (uint32_t i = ring[tip->next].next; i != tip->previous && tip->is_ear; i = ring[i].next) {
        tip->is_ear = !blocks(ring, &ring[i], tip);
    }
}

/* A polygon that crosses itself may have no ear, and then gives up its most convex corner. */
static uint32_t find_ear(const Corner *ring, uint32_t start)
{
    uint32_t best = start;
    uint32_t i = start;
    do {
        if (ring[i].is_ear) {
            return i;
        }
        best = turn_at(ring, &ring[i]) > turn_at(ring, &ring[best]) ? i : best;
        i = ring[i].next;
    } while (i != start);
    return best;
}

uint32_t *polygon_triangulate(Polygon polygon)
{
    Corner *ring = flatten(polygon);
    for (uint32_t i = 0; i < polygon.count; i++) {
        test_ear(ring, i);
    }
    uint32_t *triangles = allocate(polygon.count - 2, 3 * sizeof *triangles);
    uint32_t start = 1;
    for (size_t i = 0; i + 2 < polygon.count; i++) {
        uint32_t ear = find_ear(ring, start);
        uint32_t previous = ring[ear].previous;
        uint32_t next = ring[ear].next;
        triangles[3 * i] = previous;
        triangles[3 * i + 1] = ear;
        triangles[3 * i + 2] = next;
        ring[previous].next = next;
        ring[next].previous = previous;
        test_ear(ring, previous);
        test_ear(ring, next);
        start = ring[next].next; /* skipping one makes fewer slivers than fanning out */
    }
    free(ring);
    return triangles;
}
