#include "src/scene/bake.h"

#include "src/scene/bake_mesh.h"
#include "src/scene/outliers.h"

uint32_t part_primitive_count(const Part *part)
{
    switch (node_type(part->node)) {
    case NODE_MESH:
        return part->source->mesh->triangle_count;
    case NODE_BOX:
        return 12;
    case NODE_QUAD:
        return 2;
    default:
        return 1;
    }
}

Transform sphere_from_unit(const Node *node)
{
    double radius = node_number(node, PROP_RADIUS);
    return transform_from_axes((Double3){radius, 0, 0}, (Double3){0, radius, 0},
                               (Double3){0, 0, radius}, node_double3(node, PROP_CENTER));
}

static void add_primitive(BakedGeometry *geometry, PrimitiveKind kind, Vec3 a, Vec3 b, Vec3 c)
{
    uint32_t surface = (uint32_t)geometry->runs.count;
    array_push(&geometry->primitives, primitive_pack(kind, surface, a, b, c));
}

static void add_four_corners(BakedGeometry *geometry, Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    add_primitive(geometry, PRIMITIVE_TRIANGLE, a, b, c);
    add_primitive(geometry, PRIMITIVE_TRIANGLE, a, c, d);
}

static void bake_quad(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    Double3 corner = node_double3(node, PROP_CORNER);
    Double3 u = node_double3(node, PROP_U);
    Double3 v = node_double3(node, PROP_V);
    Double3 after_u = double3_add(corner, u, 1);
    add_four_corners(geometry, rounded(transform_point(transform, corner)),
                     rounded(transform_point(transform, after_u)),
                     rounded(transform_point(transform, double3_add(after_u, v, 1))),
                     rounded(transform_point(transform, double3_add(corner, v, 1))));
}

static void bake_box(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    /* A corner's bits say whether it is high in x, y and z. Each face starts at its bottom left. */
    static const int faces[6][4] = {{5, 1, 3, 7}, {0, 4, 6, 2}, {6, 7, 3, 2},
                                    {0, 1, 5, 4}, {4, 5, 7, 6}, {1, 0, 2, 3}};
    Double3 low = node_double3(node, PROP_MIN);
    Double3 high = node_double3(node, PROP_MAX);
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        Double3 corner = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        corners[i] = rounded(transform_point(transform, corner));
    }
    for (int i = 0; i < 6; i++) {
        const int *face = faces[i];
        add_four_corners(geometry, corners[face[0]], corners[face[1]], corners[face[2]],
                         corners[face[3]]);
    }
}

/* A sphere that gets here without being round has been flattened to nothing. */
static void bake_sphere(BakedGeometry *geometry, const Transform *transform)
{
    bool is_round = transform_is_similarity(transform);
    float radius = is_round ? (float)double3_length(transform_column(transform, 0)) : 0.0f;
    add_primitive(geometry, PRIMITIVE_SPHERE, rounded(transform_column(transform, 3)),
                  splat(radius), splat(0.0f));
}

/* Seen from the front, v runs as near to +Y as it can, or on a level plane away from +Z. */
static void bake_plane(BakedGeometry *geometry, const Node *node, const Transform *transform)
{
    Double3 normal = double3_normalize(node_double3(node, PROP_NORMAL));
    bool is_level = normal.x == 0 && normal.z == 0;
    Double3 u =
        is_level ? (Double3){1, 0, 0} : double3_normalize((Double3){normal.z, 0, -normal.x});
    Double3 v = double3_cross(normal, u);
    add_primitive(geometry, PRIMITIVE_PLANE,
                  rounded(transform_point(transform, node_double3(node, PROP_POINT))),
                  rounded(transform_vector(transform, u)), rounded(transform_vector(transform, v)));
}

static void bake_part(BakedGeometry *geometry, const Part *part, uint32_t index)
{
    const Transform *transform = &part->context.transform;
    PrimitiveRun run = {.part = index,
                        .file_material = NONE,
                        .first_primitive = (uint32_t)geometry->primitives.count,
                        .primitive_count = part_primitive_count(part),
                        .first_normal = NONE,
                        .is_mirrored = transform_determinant(transform) < 0};
    switch (node_type(part->node)) {
    case NODE_MESH:
        bake_mesh(geometry, part, run);
        return;
    case NODE_BOX:
        bake_box(geometry, part->node, transform);
        break;
    case NODE_QUAD:
        bake_quad(geometry, part->node, transform);
        break;
    case NODE_PLANE:
        bake_plane(geometry, part->node, transform);
        break;
    default:
        bake_sphere(geometry, transform);
        run.is_mirrored = false;
        break;
    }
    array_push(&geometry->runs, run);
}

static uint64_t hash_part(uint64_t hash, const Part *part)
{
    static const Property outlines[NODE_TYPE_COUNT][3] = {
        [NODE_BOX] = {PROP_MIN, PROP_MAX},
        [NODE_QUAD] = {PROP_CORNER, PROP_U, PROP_V},
        [NODE_PLANE] = {PROP_POINT, PROP_NORMAL},
    };
    NodeType type = node_type(part->node);
    hash = hash_bytes(hash + type, &part->context.transform, sizeof(Transform));
    for (int i = 0; i < 3 && outlines[type][i] != PROP_NONE; i++) {
        Double3 vector = node_double3(part->node, outlines[type][i]);
        hash = hash_bytes(hash, &vector, sizeof vector);
    }
    if (part->source) {
        hash = hash_bytes(hash + smoothing_of(part->node), &part->source->key, sizeof(uint64_t));
    }
    return hash;
}

bool check_reach(Compiler *compiler, const Node *node, Box bounds)
{
    Vec3 sum = add(abs3(bounds.low), abs3(bounds.high));
    if (box_reach(bounds) <= MAX_COORDINATE && !isnan(average(sum))) {
        return true;
    }
    return fail_at(compiler, node, "this %s reaches past %g, the limit for a coordinate",
                   node_type_name(node_type(node)), (double)MAX_COORDINATE);
}

static bool check_runs(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts)
{
    for (size_t i = 0; i < geometry->primitives.count; i++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[i]);
        /* A sum keeps any NaN, which a maximum might drop. */
        Vec3 reach = scale(add(add(abs3(p.a), abs3(p.b)), abs3(p.c)), 1.0f / 3.0f);
        if (!(greatest(reach) <= MAX_COORDINATE && average(reach) <= MAX_COORDINATE)) {
            const Part *part = &parts->items[geometry->runs.items[tag_surface(p.tag)].part];
            return check_reach(compiler, part->node, box_between(reach, reach));
        }
    }
    return true;
}

static bool reserve_primitives(Compiler *compiler, BakedGeometry *geometry, const Parts *parts)
{
    size_t total = 0;
    for (size_t i = 0; i < parts->count; i++) {
        total += part_primitive_count(&parts->items[i]);
        if (total > MAX_PRIMITIVES) {
            return fail_at(compiler, parts->items[i].node,
                           "with this, the scene is past the limit of %d primitives",
                           MAX_PRIMITIVES);
        }
    }
    array_reserve(&geometry->primitives, total);
    return true;
}

const BakedGeometry *bake_geometry(Compiler *compiler, const Parts *parts, bool is_world)
{
    uint64_t key = is_world;
    for (size_t i = 0; i < parts->count; i++) {
        key = hash_part(key, &parts->items[i]);
    }
    bool is_new = false;
    BakedGeometry *geometry = cache_geometry(compiler->cache, key, &is_new);
    if (!is_new) {
        return geometry;
    }
    if (!reserve_primitives(compiler, geometry, parts)) {
        return NULL;
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        bake_part(geometry, &parts->items[i], i);
    }
    if (!check_runs(compiler, geometry, parts)) {
        return NULL;
    }
    choose_gridded(geometry, is_world);
    return geometry;
}
