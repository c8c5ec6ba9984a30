#include "src/compile/geometry/bake_mesh.h"

#include "kernels/math/octahedral.h"
#include "src/base/memory.h"
#include "src/import/mesh/smooth.h"

/* A mesh's vertices, each transformed once. */
typedef struct {
    Vec3 *positions;
    uint32_t *given_normals;    /* packed; NULL if they are not wanted */
    uint32_t *computed_normals; /* likewise */
    MeshAttribute computed;     /* the same normals unpacked, with their indices */
} Vertices;

Smoothing smoothing_of(const Node *node)
{
    if (!node_is_set(node, PROP_SMOOTH)) {
        return SMOOTH_AS_GIVEN;
    }
    return node_bool(node, PROP_SMOOTH) ? SMOOTH_ALL : SMOOTH_NONE;
}

static Double3 vector_at(const float *values, size_t index)
{
    return widened(vec3(values[3 * index], values[3 * index + 1], values[3 * index + 2]));
}

static uint32_t *pack_normals(const float *values, uint32_t count, const Transform *transform)
{
    uint32_t *packed = allocate(count, sizeof *packed);
#pragma omp parallel for if (count > MIN_PARALLEL_ITEMS)
    for (uint32_t i = 0; i < count; i++) {
        Double3 normal = transform_normal(transform, vector_at(values, i));
        packed[i] = pack_direction(rounded(double3_normalize(normal)));
    }
    return packed;
}

static Vertices transform_vertices(const PlacedNode *shape)
{
    const Mesh *mesh = mesh_of_shape(shape);
    const Transform *transform = &shape->state.transform;
    uint32_t count = mesh->positions.count;
    Vertices vertices = {.positions = allocate(count, sizeof(Vec3))};
#pragma omp parallel for if (count > MIN_PARALLEL_ITEMS)
    for (uint32_t i = 0; i < count; i++) {
        vertices.positions[i] =
            rounded(transform_point(transform, vector_at(mesh->positions.values, i)));
    }
    Smoothing smoothing = smoothing_of(shape->node);
    if (mesh->normals.values && smoothing != SMOOTH_NONE) {
        vertices.given_normals = pack_normals(mesh->normals.values, mesh->normals.count, transform);
    }
    if (smoothing == SMOOTH_ALL) {
        vertices.computed = smooth_normals(mesh);
        vertices.computed_normals =
            pack_normals(vertices.computed.values, vertices.computed.count, transform);
    }
    return vertices;
}

static uint32_t corner_index(const Mesh *mesh, const MeshAttribute *attribute, size_t corner)
{
    return (attribute->indices ? attribute->indices : mesh->positions.indices)[corner];
}

static uint32_t corner_normal(const Mesh *mesh, const Vertices *vertices, size_t corner)
{
    uint32_t given =
        vertices->given_normals ? corner_index(mesh, &mesh->normals, corner) : MESH_NONE;
    uint32_t normal = given == MESH_NONE ? 0 : vertices->given_normals[given];
    if (normal == 0 && vertices->computed_normals) {
        return vertices->computed_normals[corner_index(mesh, &vertices->computed, corner)];
    }
    return normal;
}

/* Triangles without a material go last. */
static size_t bin_of(const Mesh *mesh, uint32_t triangle)
{
    uint32_t material = mesh->triangle_materials ? mesh->triangle_materials[triangle] : MESH_NONE;
    return material == MESH_NONE ? mesh->materials.count : material;
}

/* A counting sort of the triangles by material. `ends` gets the end of each material's range. */
static uint32_t *sort_by_material(const Mesh *mesh, uint32_t *ends)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        ends[bin_of(mesh, i) + 1]++;
    }
    for (size_t bin = 0; bin < mesh->materials.count; bin++) {
        ends[bin + 1] += ends[bin];
    }
    uint32_t *order = allocate(mesh->triangle_count, sizeof *order);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        order[ends[bin_of(mesh, i)]++] = i;
    }
    return order;
}

/* Copies an attribute's value at each corner of the triangles. */
static void copy_corners(const Mesh *mesh, const MeshAttribute *attribute, size_t width,
                         const uint32_t *triangles, size_t count, float *target)
{
    /* A corner without a colour is white. */
    static const float missing[2][3] = {{0, 0, 0}, {1, 1, 1}};
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t index = corner_index(mesh, attribute, 3 * (size_t)triangles[i / 3] + i % 3);
        const float *value =
            index == MESH_NONE ? missing[width - 2] : attribute->values + width * index;
        memcpy(target + width * i, value, width * sizeof(float));
    }
}

static void bake_texture_inputs(BakedGeometry *geometry, const Mesh *mesh,
                                const uint32_t *triangles, PrimitiveRun *run)
{
    size_t count = run->primitive_count;
    if (mesh->uvs[0].values) {
        run->first_uv = (uint32_t)geometry->uvs.count;
        copy_corners(mesh, &mesh->uvs[0], 2, triangles, count,
                     (float *)array_extend(&geometry->uvs, 3 * count));
    }
    if (mesh->colors.values) {
        run->first_color = (uint32_t)geometry->colors.count;
        copy_corners(mesh, &mesh->colors, 3, triangles, count,
                     (float *)array_extend(&geometry->colors, 3 * count));
    }
}

static void bake_run(BakedGeometry *geometry, const Mesh *mesh, const Vertices *vertices,
                     const uint32_t *triangles, PrimitiveRun run)
{
    uint32_t surface = (uint32_t)geometry->runs.count;
    run.first_primitive = (uint32_t)geometry->primitives.count;
    Primitive *primitives = array_extend(&geometry->primitives, run.primitive_count);
    uint32_t *normals = NULL;
    if (vertices->given_normals || vertices->computed_normals) {
        run.first_normal = (uint32_t)geometry->normals.count;
        normals = array_extend(&geometry->normals, 3 * (size_t)run.primitive_count);
    }
#pragma omp parallel for if (run.primitive_count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < run.primitive_count; i++) {
        size_t first_corner = 3 * (size_t)triangles[i];
        const uint32_t *corners = mesh->positions.indices + first_corner;
        primitives[i] =
            primitive_pack(PRIMITIVE_TRIANGLE, surface, vertices->positions[corners[0]],
                           vertices->positions[corners[1]], vertices->positions[corners[2]]);
        for (size_t corner = 0; normals && corner < 3; corner++) {
            normals[3 * i + corner] = corner_normal(mesh, vertices, first_corner + corner);
        }
    }
    bake_texture_inputs(geometry, mesh, triangles, &run);
    array_push(&geometry->runs, run);
}

void bake_mesh(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun whole)
{
    const Mesh *mesh = mesh_of_shape(shape);
    Vertices vertices = transform_vertices(shape);
    uint32_t *ends = allocate(mesh->materials.count + 2, sizeof *ends);
    uint32_t *order = sort_by_material(mesh, ends);
    for (uint32_t bin = 0, first = 0; bin <= mesh->materials.count; first = ends[bin++]) {
        PrimitiveRun run = whole;
        run.file_material = bin < mesh->materials.count ? bin : NONE;
        run.primitive_count = ends[bin] - first;
        if (run.primitive_count > 0) {
            bake_run(geometry, mesh, &vertices, order + first, run);
        }
    }
    release(ends);
    release(order);
    release(vertices.positions);
    release(vertices.given_normals);
    release(vertices.computed_normals);
    release(vertices.computed.values);
    release(vertices.computed.indices);
}
