#include "src/compile/geometry/bake.h"

#include "src/compile/geometry/bake_mesh.h"
#include "src/compile/geometry/bake_points.h"
#include "src/compile/geometry/bake_shape.h"
#include "src/compile/geometry/outliers.h"

uint32_t part_primitive_count(const Part *part)
{
    switch (node_type(part->node)) {
    case NODE_MESH:
        return mesh_of_part(part)->triangle_count;
    case NODE_POINTS:
        return mesh_of_part(part)->positions.count;
    case NODE_CYLINDER:
        return node_bool(part->node, PROP_CAPPED) ? 3 : 1;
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

static void bake_part(BakedGeometry *geometry, const Part *part, uint32_t index)
{
    PrimitiveRun run = {.part = index,
                        .file_material = NONE,
                        .first_primitive = (uint32_t)geometry->primitives.count,
                        .primitive_count = part_primitive_count(part),
                        .first_normal = NONE,
                        .first_uv = NONE,
                        .first_color = NONE,
                        .is_mirrored = transform_determinant(&part->context.transform) < 0};
    if (node_type(part->node) == NODE_MESH) {
        bake_mesh(geometry, part, run);
    } else if (node_type(part->node) == NODE_POINTS) {
        bake_points(geometry, part, run);
    } else {
        bake_shape(geometry, part, run);
    }
}

static uint64_t hash_part(uint64_t hash, const Part *part)
{
    const Node *node = part->node;
    hash = hash_bytes(hash + node_type(node), &part->context.transform, sizeof(Transform));
    if (!part->source) {
        return hash_shape(hash, node);
    }
    double radius = node_number(node, PROP_RADIUS);
    VectorList colors = node_vectors(node, PROP_COLORS);
    hash = hash_bytes(hash + part->mesh, &part->source->key, sizeof(uint64_t));
    hash = hash_bytes(hash + smoothing_of(node), &radius, sizeof radius);
    return hash_bytes(hash, colors.numbers, 3 * sizeof(double) * colors.count);
}

static bool check_runs(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts)
{
    for (size_t i = 0; i < geometry->primitives.count; i++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[i]);
        /* A sum keeps any NaN, which a maximum might drop. */
        Vec3 reach = scale(add(add(abs3(p.a), abs3(p.b)), abs3(p.c)), 1.0f / 3.0f);
        if (!(max_component(reach) <= MAX_COORDINATE && average(reach) <= MAX_COORDINATE)) {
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
