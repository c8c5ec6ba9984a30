#include "src/compile/geometry/bake.h"

#include "src/compile/geometry/bake_mesh.h"
#include "src/compile/geometry/bake_points.h"
#include "src/compile/geometry/bake_shape.h"

static uint32_t mesh_primitive_count(const Mesh *mesh)
{
    if (mesh->radius == 0) {
        return mesh->triangle_count;
    }
    return mesh->line_count > 0 ? mesh->line_count : mesh->positions.count;
}

uint32_t shape_primitive_count(const PlacedNode *shape)
{
    switch (node_type(shape->node)) {
    case NODE_MESH:
        return mesh_primitive_count(mesh_of_shape(shape));
    case NODE_POINTS:
        return mesh_of_shape(shape)->positions.count;
    case NODE_CYLINDER:
        return node_bool(shape->node, PROP_CAPPED) ? 3 : 1;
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

static void bake_shape(BakedGeometry *geometry, const PlacedNode *shape, uint32_t index,
                       uint64_t key)
{
    PrimitiveRun run = {.shape_key = key,
                        .shape = index,
                        .file_material = NONE,
                        .first_primitive = (uint32_t)geometry->primitives.count,
                        .primitive_count = shape_primitive_count(shape),
                        .first_normal = NONE,
                        .first_uv = NONE,
                        .first_color = NONE,
                        .is_mirrored = transform_determinant(&shape->state.transform) < 0};
    if (node_type(shape->node) == NODE_MESH && mesh_of_shape(shape)->radius > 0) {
        bake_points_or_lines(geometry, shape, run);
    } else if (node_type(shape->node) == NODE_MESH) {
        bake_mesh(geometry, shape, run);
    } else if (node_type(shape->node) == NODE_POINTS) {
        bake_points(geometry, shape, run);
    } else {
        bake_analytic_shape(geometry, shape, run);
    }
}

static uint64_t hash_shape(const PlacedNode *shape)
{
    const Node *node = shape->node;
    uint64_t hash = hash_bytes(node_type(node), &shape->state.transform, sizeof(Transform));
    if (!shape->source) {
        return hash_analytic_shape(hash, node);
    }
    uint64_t pose_key = mesh_of_shape(shape)->pose_key;
    uint64_t mesh[] = {shape->source->at_rest->key, pose_key ? pose_key : shape->mesh,
                       smoothing_of(node), node_is_set(node, PROP_RADIUS)};
    VectorList colors = node_vectors(node, PROP_COLORS);
    hash = hash_bytes(hash, mesh, sizeof mesh);
    hash = hash_bytes(hash, node_numbers(node, PROP_RADIUS), sizeof(double));
    return hash_bytes(hash, colors.numbers, 3 * sizeof(double) * colors.count);
}

static bool check_primitives(Compiler *compiler, const BakedGeometry *geometry,
                             const PlacedNodes *shapes)
{
    for (size_t i = 0; i < geometry->primitives.count; i++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[i]);
        /* A sum keeps any NaN, which a maximum might drop. */
        Vec3 reach = scale(add(add(abs3(p.a), abs3(p.b)), abs3(p.c)), 1.0f / 3.0f);
        if (!(max_component(reach) <= MAX_COORDINATE && average(reach) <= MAX_COORDINATE)) {
            const PlacedNode *shape =
                &shapes->items[geometry->runs.items[tag_surface(p.tag)].shape];
            return check_coordinates(compiler, shape->node, box_between(reach, reach));
        }
    }
    return true;
}

static bool reserve_primitives(Compiler *compiler, BakedGeometry *geometry,
                               const PlacedNodes *shapes)
{
    size_t total = 0;
    for (size_t i = 0; i < shapes->count; i++) {
        total += shape_primitive_count(&shapes->items[i]);
        if (total > MAX_PRIMITIVES) {
            return fail_at(compiler, shapes->items[i].node,
                           "with this, the scene is past the limit of %d primitives",
                           MAX_PRIMITIVES);
        }
    }
    array_reserve(&geometry->primitives, total);
    return true;
}

static bool bake_shapes(Compiler *compiler, BakedGeometry *geometry, const PlacedNodes *shapes,
                        const uint64_t *shape_keys)
{
    if (!reserve_primitives(compiler, geometry, shapes)) {
        return false;
    }
    for (uint32_t i = 0; i < shapes->count; i++) {
        bake_shape(geometry, &shapes->items[i], i, shape_keys[i]);
    }
    return check_primitives(compiler, geometry, shapes);
}

static void measure_geometry(BakedGeometry *geometry)
{
    geometry->bounds = box_empty();
    for (size_t i = 0; i < geometry->primitives.count; i++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[i]);
        geometry->bounds = box_union(geometry->bounds, primitive_bounds(p));
        geometry->has_curved |= tag_kind(p.tag) != PRIMITIVE_TRIANGLE;
    }
}

static void geometry_free(void *value)
{
    BakedGeometry *geometry = value;
    array_free(&geometry->primitives);
    array_free(&geometry->normals);
    array_free(&geometry->uvs);
    array_free(&geometry->colors);
    array_free(&geometry->runs);
    release(geometry);
}

static size_t geometry_bytes(const BakedGeometry *geometry)
{
    return array_capacity_bytes(&geometry->primitives) + array_capacity_bytes(&geometry->normals) +
           array_capacity_bytes(&geometry->uvs) + array_capacity_bytes(&geometry->colors) +
           array_capacity_bytes(&geometry->runs);
}

static const StoreKind GEOMETRIES = {geometry_free};

const BakedGeometry *find_geometry(Compiler *compiler, uint64_t key)
{
    return store_find(&compiler->cache->store, &GEOMETRIES, key);
}

static const BakedGeometry *bake_and_store(Compiler *compiler, const PlacedNodes *shapes,
                                           const uint64_t *shape_keys, uint64_t key)
{
    BakedGeometry *geometry = allocate(1, sizeof *geometry);
    geometry->key = key;
    if (!bake_shapes(compiler, geometry, shapes, shape_keys)) {
        geometry_free(geometry);
        return NULL;
    }
    measure_geometry(geometry);
    store_add(&compiler->cache->store, &GEOMETRIES, key, geometry, geometry_bytes(geometry));
    return geometry;
}

const BakedGeometry *bake_geometry(Compiler *compiler, const PlacedNodes *shapes, bool is_world)
{
    uint64_t *shape_keys = allocate(shapes->count, sizeof *shape_keys);
    for (size_t i = 0; i < shapes->count; i++) {
        shape_keys[i] = hash_shape(&shapes->items[i]);
    }
    uint64_t key = hash_bytes(is_world, shape_keys, shapes->count * sizeof *shape_keys);
    const BakedGeometry *geometry = find_geometry(compiler, key);
    if (!geometry) {
        geometry = bake_and_store(compiler, shapes, shape_keys, key);
    }
    release(shape_keys);
    return geometry;
}
