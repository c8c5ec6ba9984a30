#include "src/compile/geometry/bake_shape.h"

static void add_primitive(BakedGeometry *geometry, PrimitiveKind kind, Double3 a, Double3 b,
                          Double3 c)
{
    uint32_t surface = (uint32_t)geometry->runs.count;
    array_push(&geometry->primitives,
               primitive_pack(kind, surface, rounded(a), rounded(b), rounded(c)));
}

static void add_quad(BakedGeometry *geometry, Double3 a, Double3 b, Double3 c, Double3 d)
{
    add_primitive(geometry, PRIMITIVE_TRIANGLE, a, b, c);
    add_primitive(geometry, PRIMITIVE_TRIANGLE, a, c, d);
}

static void bake_quad(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    Double3 corner = node_double3(node, PROP_CORNER);
    Double3 v = node_double3(node, PROP_V);
    Double3 after_u = double3_add(corner, node_double3(node, PROP_U), 1);
    add_quad(geometry, transform_point(transform, corner), transform_point(transform, after_u),
             transform_point(transform, double3_add(after_u, v, 1)),
             transform_point(transform, double3_add(corner, v, 1)));
}

static void bake_box(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    /* A corner's bits say whether it is high in x, y and z. Each face starts at its bottom left. */
    static const int faces[6][4] = {{5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2},
                                    {0, 1, 5, 4}, {4, 5, 7, 6}, {1, 0, 2, 3}};
    Double3 low = node_double3(node, PROP_MIN);
    Double3 high = node_double3(node, PROP_MAX);
    Double3 corners[8];
    for (int i = 0; i < 8; i++) {
        Double3 corner = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        corners[i] = transform_point(transform, corner);
    }
    for (int i = 0; i < 6; i++) {
        const int *face = faces[i];
        add_quad(geometry, corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]);
    }
}

double uniform_scale(const Transform *transform)
{
    return transform_is_similarity(transform) ? double3_length(transform_column(transform, 0)) : 0;
}

static void bake_sphere(BakedGeometry *geometry, const Transform *transform)
{
    double radius = uniform_scale(transform);
    add_primitive(geometry, PRIMITIVE_SPHERE, transform_column(transform, 3),
                  (Double3){radius, radius, radius}, (Double3){0});
}

/* The horizontal tangent that points right for a viewer facing this normal; +X if the normal is
 * vertical. */
static Double3 tangent_of(Double3 normal)
{
    bool is_upright = normal.x == 0 && normal.z == 0;
    return is_upright ? (Double3){1, 0, 0} : double3_normalize((Double3){normal.z, 0, -normal.x});
}

/* A disk or a plane, whose u and v each step by `size`. */
static void add_planar(BakedGeometry *geometry, PrimitiveKind kind, Double3 center, Double3 normal,
                       double size, const Transform *transform)
{
    normal = double3_normalize(normal);
    Double3 u = double3_add((Double3){0}, tangent_of(normal), size);
    add_primitive(geometry, kind, transform_point(transform, center),
                  transform_vector(transform, u),
                  transform_vector(transform, double3_cross(normal, u)));
}

static void bake_plane(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    add_planar(geometry, PRIMITIVE_PLANE, node_double3(node, PROP_POINT),
               node_double3(node, PROP_NORMAL), 1, transform);
}

static void bake_disk(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    add_planar(geometry, PRIMITIVE_DISK, node_double3(node, PROP_CENTER),
               node_double3(node, PROP_NORMAL), node_number(node, PROP_RADIUS), transform);
}

/* An upright cylinder has the middle of its texture toward +Z, as a sphere does. */
static void bake_cylinder(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    Double3 from = node_double3(node, PROP_FROM);
    Double3 to = node_double3(node, PROP_TO);
    Double3 axis = double3_normalize(double3_add(to, from, -1));
    Double3 out =
        double3_normalize(transform_vector(transform, double3_cross(tangent_of(axis), axis)));
    double radius = node_number(node, PROP_RADIUS);
    double placed_radius = radius * uniform_scale(transform);
    add_primitive(geometry, PRIMITIVE_TUBE, transform_point(transform, from),
                  transform_point(transform, to), double3_add((Double3){0}, out, placed_radius));
    if (node_bool(node, PROP_CAPPED)) {
        add_planar(geometry, PRIMITIVE_DISK, from, double3_add(from, to, -1), radius, transform);
        add_planar(geometry, PRIMITIVE_DISK, to, axis, radius, transform);
    }
}

void bake_analytic_shape(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run)
{
    const Transform *transform = &shape->state.transform;
    switch (node_type(shape->node)) {
    case NODE_BOX:
        bake_box(geometry, shape->node, transform);
        break;
    case NODE_QUAD:
        bake_quad(geometry, shape->node, transform);
        break;
    case NODE_PLANE:
        bake_plane(geometry, shape->node, transform);
        break;
    case NODE_DISK:
        bake_disk(geometry, shape->node, transform);
        break;
    case NODE_CYLINDER:
        bake_cylinder(geometry, shape->node, transform);
        break;
    default:
        bake_sphere(geometry, transform);
        break;
    }
    array_push(&geometry->runs, run);
}

uint64_t hash_analytic_shape(uint64_t hash, const Node *node)
{
    static const Property vectors[NODE_TYPE_COUNT][3] = {
        [NODE_BOX] = {PROP_MIN, PROP_MAX},        [NODE_QUAD] = {PROP_CORNER, PROP_U, PROP_V},
        [NODE_PLANE] = {PROP_POINT, PROP_NORMAL}, [NODE_DISK] = {PROP_CENTER, PROP_NORMAL},
        [NODE_CYLINDER] = {PROP_FROM, PROP_TO},
    };
    NodeType type = node_type(node);
    for (int i = 0; i < 3 && vectors[type][i] != PROP_NONE; i++) {
        hash = hash_bytes(hash, node_numbers(node, vectors[type][i]), 3 * sizeof(double));
    }
    if (type == NODE_DISK || type == NODE_CYLINDER) {
        hash = hash_bytes(hash + node_bool(node, PROP_CAPPED), node_numbers(node, PROP_RADIUS),
                          sizeof(double));
    }
    return hash;
}
