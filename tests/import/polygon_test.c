/* Splitting faces. Triangles that all face forwards and add up to the polygon's area cover it
 * exactly, so that is what these tests check. */
#include "src/import/mesh/polygon.h"
#include "tests/import/meshes.h"

enum { SIDE = 7, MAX_CORNERS = 4 * SIDE * SIDE };

typedef struct {
    int x, y;
} Point;

typedef struct {
    Point points[MAX_CORNERS];
    uint32_t count;
} Outline;

static int twice_area(Point a, Point b, Point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* `pose` picks the plane that it lies in, the side that it faces and its first corner. */
static uint32_t *triangulate(const Outline *outline, uint32_t pose, uint32_t *corners)
{
    float positions[3 * MAX_CORNERS];
    for (uint32_t i = 0; i < outline->count; i++) {
        positions[3 * i + pose % 3] = 8000 + (float)outline->points[i].x * (pose % 2 ? -1 : 1);
        positions[3 * i + (pose + 1) % 3] = (float)outline->points[i].y;
        positions[3 * i + (pose + 2) % 3] = (float)outline->points[i].x / 2;
        corners[i] = (i + pose / 6) % outline->count;
    }
    return polygon_triangulate((Polygon){positions, corners, outline->count});
}

static bool is_covered(const Outline *outline, uint32_t pose)
{
    uint32_t corners[MAX_CORNERS] = {0};
    uint32_t *triangles = triangulate(outline, pose, corners);
    const Point *points = outline->points;
    int uncovered = 0;
    for (size_t i = 0; i + 2 < outline->count; i++) {
        const uint32_t *triangle = triangles + 3 * i;
        uncovered += twice_area(points[0], points[i + 1], points[i + 2]);
        uncovered -= abs(twice_area(points[corners[triangle[0]]], points[corners[triangle[1]]],
                                    points[corners[triangle[2]]]));
    }
    release(triangles);
    return uncovered == 0;
}

static void expect_covered_in_any_pose(const Outline *outline)
{
    for (uint32_t pose = 0; pose < 6 * outline->count; pose++) {
        cr_expect(is_covered(outline, pose), "pose %u", pose);
    }
}

Test(polygon, a_comb_is_covered)
{
    const Outline comb = {
        {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {0, 3}},
        11};
    expect_covered_in_any_pose(&comb);
}

Test(polygon, a_hole_behind_a_keyhole_stays_open)
{
    const Outline frame = {
        {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}}, 10};
    expect_covered_in_any_pose(&frame);
}

Test(polygon, repeated_corners_do_no_harm)
{
    const Outline arrow = {{{0, 0}, {0, 0}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {2, 4}, {0, 0}}, 8};
    expect_covered_in_any_pose(&arrow);
}

static uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state >> 16;
}

/* Pushes the edge that starts at `edge` out around the cell on its right. */
static void add_cell(Outline *outline, uint32_t edge, bool taken[SIDE][SIDE])
{
    Point from = outline->points[edge];
    Point to = outline->points[(edge + 1) % outline->count];
    Point right = {to.y - from.y, from.x - to.x};
    int x = (from.x + to.x + right.x + 1) / 2 - 1;
    int y = (from.y + to.y + right.y + 1) / 2 - 1;
    if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || taken[y][x]) {
        return;
    }
    taken[y][x] = true;
    Point *next = &outline->points[edge + 1];
    memmove(next + 2, next, (outline->count - edge - 1) * sizeof *next);
    next[0] = (Point){from.x + right.x, from.y + right.y};
    next[1] = (Point){to.x + right.x, to.y + right.y};
    outline->count += 2;
}

/* Growing cell by cell makes mazes full of slits, holes, and corners that touch or line up. */
Test(polygon, random_mazes_are_covered)
{
    for (uint32_t seed = 0; seed < 2000; seed++) {
        uint32_t state = seed;
        Outline maze = {{{3, 3}, {4, 3}, {4, 4}, {3, 4}}, 4};
        bool taken[SIDE][SIDE] = {[3] = {[3] = true}};
        for (uint32_t i = 0; i < seed % 150; i++) {
            add_cell(&maze, next_random(&state) % maze.count, taken);
        }
        cr_assert(is_covered(&maze, seed), "seed %u", seed);
    }
}

Test(polygon, a_tangle_still_gives_triangles_of_its_corners)
{
    uint32_t state = 1;
    Outline tangle = {.count = 100};
    for (uint32_t i = 0; i < tangle.count; i++) {
        tangle.points[i].x = (int)(next_random(&state) % 50);
        tangle.points[i].y = (int)(next_random(&state) % 50);
    }
    uint32_t corners[MAX_CORNERS];
    uint32_t *triangles = triangulate(&tangle, 0, corners);
    for (size_t i = 0; i < 3 * (size_t)(tangle.count - 2); i++) {
        cr_assert_lt(triangles[i], tangle.count);
    }
    release(triangles);
}

Test(polygon, a_convex_quad_is_split_from_corner_0_to_2)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", "v 0 0 0\nv 9 0 0\nv 10 1 0\nv 1 1 0\nf 1 2 3 4"));
    expect_indices(mesh.positions.indices, 0, 1, 2, 0, 2, 3);
    mesh_free(&mesh);
}

Test(polygon, attributes_follow_the_corners_of_a_concave_face)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", "f 1/4 2/3 3/2 4/1\nvt 0\nvt 1\nvt 2\nvt 3\n"
                                                 "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\n"));
    expect_indices(mesh.positions.indices, 1, 2, 3, 3, 0, 1);
    expect_indices(mesh.uvs[0].indices, 2, 1, 0, 0, 3, 2);
    mesh_free(&mesh);
}
