#include "src/compile/geometry/bake_mesh.h"

#include "kernels/math/octahedral.h"
#include "kernels/sampling/hash.h"
#include "src/base/memory.h"
#include "src/import/mesh/smooth.h"

/* A mesh's vertices, each transformed once. */
typedef struct {
    Vec3 *positions;
    uint32_t *given_normals;    /* packed; NULL if they are not wanted */
    uint32_t *computed_normals; /* likewise */
    uint32_t *tangents;         /* likewise */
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

/* Mirroring reverses the cross product that gives the bitangent, so it flips the handedness. */
static uint32_t *pack_tangents(const MeshAttribute *tangents, const Transform *transform)
{
    bool is_mirrored = transform_determinant(transform) < 0;
    uint32_t *packed = allocate(tangents->count, sizeof *packed);
#pragma omp parallel for if (tangents->count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < tangents->count; i++) {
        const float *given = tangents->values + 4 * i;
        Double3 tangent = transform_vector(transform, vector_at(given, 0));
        packed[i] =
            pack_tangent(rounded(double3_normalize(tangent)), (given[3] < 0.0f) != is_mirrored);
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
    if (mesh->tangents.values && vertices.given_normals) {
        vertices.tangents = pack_tangents(&mesh->tangents, transform);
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

uint32_t *baked_triangle_order(const Mesh *mesh)
{
    uint32_t *ends = allocate(mesh->materials.count + 2, sizeof *ends);
    uint32_t *order = sort_by_material(mesh, ends);
    release(ends);
    return order;
}

/* Where an attribute goes: each triangle's three values lie together, `stride` floats after those
 * of the last. */
typedef struct {
    float *values;
    size_t width;
    size_t stride;
    float missing; /* for a corner that has no value */
} CornerLayout;

static void copy_corners(const Mesh *mesh, const MeshAttribute *attribute,
                         const uint32_t *triangles, size_t count, CornerLayout target)
{
#pragma omp parallel for if (count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < count; i++) {
        float *next = target.values + i * target.stride;
        for (size_t corner = 3 * (size_t)triangles[i], end = corner + 3; corner < end; corner++) {
            uint32_t index = attribute->values ? corner_index(mesh, attribute, corner) : MESH_NONE;
            for (size_t j = 0; j < target.width; j++) {
                *next++ = index == MESH_NONE ? target.missing
                                             : attribute->values[target.width * index + j];
            }
        }
    }
}

/* The first set stands in for any that is missing below the last. */
static void bake_uvs(BakedGeometry *geometry, const Mesh *mesh, const uint32_t *triangles,
                     PrimitiveRun *run)
{
    size_t sets = MESH_UV_SETS;
    while (sets > 0 && !mesh->uvs[sets - 1].values) {
        sets--;
    }
    if (sets == 0) {
        return;
    }
    run->first_uv = (uint32_t)geometry->uvs.count;
    run->further_uv_sets = (uint8_t)(sets - 1);
    Vec2 *uvs = array_extend(&geometry->uvs, 3 * sets * run->primitive_count);
    for (size_t set = 0; set < sets; set++) {
        copy_corners(mesh, &mesh->uvs[mesh->uvs[set].values ? set : 0], triangles,
                     run->primitive_count,
                     (CornerLayout){(float *)(uvs + 3 * set), 2, 6 * sets, 0.0f});
    }
}

/* Exporters often write alphas that are all 1, which would make every ray test the opacity. */
static bool is_faded(const Mesh *mesh, const uint32_t *triangles, const PrimitiveRun *run)
{
    if (!mesh->alphas.values || run->file_material == NONE ||
        !mesh->materials.items[run->file_material].faded_by_vertices) {
        return false;
    }
    for (size_t i = 0; i < 3 * (size_t)run->primitive_count; i++) {
        uint32_t index = corner_index(mesh, &mesh->alphas, 3 * (size_t)triangles[i / 3] + i % 3);
        if (index != MESH_NONE && mesh->alphas.values[index] < 1.0f) {
            return true;
        }
    }
    return false;
}

static void bake_colors(BakedGeometry *geometry, const Mesh *mesh, const uint32_t *triangles,
                        PrimitiveRun *run)
{
    run->has_alphas = is_faded(mesh, triangles, run);
    if (!mesh->colors.values && !run->has_alphas) {
        return;
    }
    size_t count = run->primitive_count;
    size_t vectors = run->has_alphas ? 4 : 3;
    run->first_color = (uint32_t)geometry->colors.count;
    Vec3 *colors = array_extend(&geometry->colors, vectors * count);
    copy_corners(mesh, &mesh->colors, triangles, count,
                 (CornerLayout){(float *)colors, 3, 3 * vectors, 1.0f});
    if (run->has_alphas) {
        copy_corners(mesh, &mesh->alphas, triangles, count,
                     (CornerLayout){(float *)(colors + 3), 1, 3 * vectors, 1.0f});
    }
}

static void bake_tangents(BakedGeometry *geometry, const Mesh *mesh, const uint32_t *packed,
                          const uint32_t *triangles, PrimitiveRun *run)
{
    size_t corners = 3 * (size_t)run->primitive_count;
    run->has_tangents = true;
    run->first_tangent = (uint32_t)geometry->normals.count;
    uint32_t *tangents = array_extend(&geometry->normals, corners);
#pragma omp parallel for if (run->primitive_count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < corners; i++) {
        uint32_t index = corner_index(mesh, &mesh->tangents, 3 * (size_t)triangles[i / 3] + i % 3);
        tangents[i] = index == MESH_NONE ? 0 : packed[index];
    }
}

/* Whether the steps of the shadow terminator would show: that is, whether more than a trace of the
 * area has normals that lean over 2 degrees from its facets. A sample of the triangles tells. */
static bool is_coarse(const Primitive *primitives, const uint32_t *normals, uint32_t count)
{
    enum { MOST_SAMPLES = 1024 };
    const float cos_two_degrees = 0.99939f;
    double area = 0;
    double coarse_area = 0;
    for (uint32_t i = 0; i < min_word(count, MOST_SAMPLES); i++) {
        size_t triangle = count > MOST_SAMPLES ? hash_word(i) % count : i;
        PrimitiveVectors p = primitive_read(primitives + triangle);
        Vec3 across = cross(sub(p.b, p.a), sub(p.c, p.a));
        float size = length_any(across);
        bool leans = false;
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            leans |= normals[corner] != 0 &&
                     fabsf(dot(unpack_direction(normals[corner]), across)) < cos_two_degrees * size;
        }
        area += size > 0.0f ? (double)size : 0;
        coarse_area += leans ? (double)size : 0;
    }
    return coarse_area > 0.02 * area;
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
    run.is_coarse = normals && is_coarse(primitives, normals, run.primitive_count);
    bake_uvs(geometry, mesh, triangles, &run);
    bake_colors(geometry, mesh, triangles, &run);
    if (vertices->tangents) {
        bake_tangents(geometry, mesh, vertices->tangents, triangles, &run);
    }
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
    release(vertices.tangents);
    release(vertices.computed_normals);
    release(vertices.computed.values);
    release(vertices.computed.indices);
}
