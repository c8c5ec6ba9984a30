/* Ear clipping: a corner is an ear if its triangle lies inside the polygon, and cutting ears off
 * one by one triangulates it. The usual test, that the triangle holds no other corner, fails where
 * a keyhole visits a point twice, so this one asks about edges. A cut seldom changes any ears but
 * the two beside it, so the whole takes quadratic time. */
#include "src/import/mesh/polygon.h"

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
    bool is_rejected; /* it was no ear when last tested */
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

/* A fan reaches outside the polygon only if one of its triangles faces backwards. */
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

/* Projects the polygon to 2D by dropping an axis. That is exact, so corners that coincide or are
 * collinear stay so. */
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

/* A separating axis test: a segment misses a triangle's interior if its own line or an edge's
 * separates them. */
static bool enters(const Corner *from, const Corner *to, const Corner *const triangle[3])
{
    for (int i = 0; i < 3; i++) {
        const Corner *a = triangle[(i + 2) % 3];
        if (turn(a, triangle[i], from) <= 0 && turn(a, triangle[i], to) <= 0) {
            return false;
        }
    }
    bool has_left = false;
    bool has_right = false;
    for (int i = 0; i < 3; i++) {
        has_left |= turn(from, to, triangle[i]) > 0;
        has_right |= turn(from, to, triangle[i]) < 0;
    }
    return has_left && has_right;
}

/* Cutting through a corner would leave a T-junction, where rays can slip through. */
static bool lies_between(const Corner *corner, const Corner *a, const Corner *b)
{
    return turn(a, b, corner) == 0 &&
           (corner->x - a->x) * (corner->x - b->x) + (corner->y - a->y) * (corner->y - b->y) < 0;
}

/* An edge's contribution to the ring's winding number around a point. */
static int winding(const Corner *from, const Corner *to, const Corner *point)
{
    if ((from->y <= point->y) == (to->y <= point->y)) {
        return 0;
    }
    double side = turn(from, to, point);
    return from->y < to->y ? side > 0 : -(side < 0);
}

static bool is_ear(const Corner *ring, const Corner *tip)
{
    double area = turn_at(ring, tip);
    if (area <= 0) {
        return area == 0; /* cutting off a corner without area changes nothing */
    }
    const Corner *a = &ring[tip->previous];
    const Corner *c = &ring[tip->next];
    const Corner *const triangle[] = {a, tip, c};
    Corner middle = {.x = (a->x + tip->x + c->x) / 3, .y = (a->y + tip->y + c->y) / 3};
    int turns = winding(a, tip, &middle) + winding(tip, c, &middle);
    for (const Corner *from = c; from != a; from = &ring[from->next]) {
        if (enters(from, &ring[from->next], triangle) || lies_between(from, a, c)) {
            return false;
        }
        turns += winding(from, &ring[from->next], &middle);
    }
    return turns > 0;
}

static void forget_tests(Corner *ring, Corner *start)
{
    Corner *corner = start;
    do {
        corner->is_rejected = false;
        corner = &ring[corner->next];
    } while (corner != start);
}

static Corner *find_ear(Corner *ring, Corner *start)
{
    Corner *corner = start;
    do {
        if (!corner->is_rejected && is_ear(ring, corner)) {
            return corner;
        }
        corner->is_rejected = true;
        corner = &ring[corner->next];
    } while (corner != start);
    return NULL;
}

static Corner *find_most_convex(Corner *ring, Corner *start)
{
    Corner *best = start;
    for (Corner *corner = &ring[start->next]; corner != start; corner = &ring[corner->next]) {
        best = turn_at(ring, corner) > turn_at(ring, best) ? corner : best;
    }
    return best;
}

/* A polygon that crosses itself may have no ear. Then no answer is right, so it is not worth
 * looking again. */
static Corner *choose_cut(Corner *ring, Corner *start, bool *is_tangled)
{
    Corner *ear = find_ear(ring, start);
    if (!ear && !*is_tangled) {
        forget_tests(ring, start);
        ear = find_ear(ring, start);
        *is_tangled = !ear;
    }
    return ear ? ear : find_most_convex(ring, start);
}

uint32_t *polygon_triangulate(Polygon polygon)
{
    Corner *ring = flatten(polygon);
    uint32_t *triangles = allocate(polygon.count - 2, 3 * sizeof *triangles);
    Corner *start = &ring[1];
    bool is_tangled = false;
    for (size_t i = 0; i + 2 < polygon.count; i++) {
        const Corner *tip = choose_cut(ring, start, &is_tangled);
        triangles[3 * i] = tip->previous;
        triangles[3 * i + 1] = (uint32_t)(tip - ring);
        triangles[3 * i + 2] = tip->next;
        Corner *previous = &ring[tip->previous];
        Corner *next = &ring[tip->next];
        previous->next = tip->next;
        next->previous = tip->previous;
        previous->is_rejected = next->is_rejected = false;
        start = &ring[next->next]; /* skipping one makes fewer slivers than fanning out */
    }
    release(ring);
    return triangles;
}
