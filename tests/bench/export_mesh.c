#include "tests/bench/export_mesh.h"

#include <string.h>

#include "kernels/math/octahedral.h"
#include "src/base/map.h"

typedef struct {
    Vec3 position;
    Vec3 normal;
    Vec2 uv;
} Vertex;

typedef struct {
    ARRAY(Vertex) vertices;
    ARRAY(uint32_t) corners;
    Map indices;
} WeldedMesh;

static void add_corner(WeldedMesh *mesh, const Vertex *vertex)
{
    uint32_t index = (uint32_t)mesh->vertices.count;
    if (!map_find(&mesh->indices, vertex, sizeof *vertex, &index)) {
        map_put(&mesh->indices, vertex, sizeof *vertex, index);
        array_push(&mesh->vertices, *vertex);
    }
    array_push(&mesh->corners, index);
}

/* Kernels turn a normal to the triangle's front as they shade. Here it is turned beforehand. */
static Vec3 corner_normal(uint32_t packed, Vec3 front)
{
    return packed == 0 ? front : facing(normalize(unpack_direction(packed)), front);
}

static void add_triangle(WeldedMesh *mesh, const BakedGeometry *geometry, const PrimitiveRun *run,
                         uint32_t triangle, PrimitiveVectors p)
{
    Vertex vertices[3] = {{.position = p.a}, {.position = p.b}, {.position = p.c}};
    Vec3 front = normalize_any(cross(sub(p.b, p.a), sub(p.c, p.a)));
    for (uint32_t i = 0; i < 3; i++) {
        size_t corner = (size_t)3 * triangle + i;
        if (run->first_normal != NONE) {
            uint32_t packed = geometry->normals.items[run->first_normal + corner];
            vertices[i].normal = corner_normal(packed, run->is_mirrored ? negate(front) : front);
        }
        if (run->first_uv != NONE) {
            size_t further_sets = corner / 3 * 3 * run->further_uv_sets;
            vertices[i].uv = geometry->uvs.items[run->first_uv + further_sets + corner];
        }
    }
    add_corner(mesh, &vertices[0]);
    add_corner(mesh, &vertices[run->is_mirrored ? 2 : 1]);
    add_corner(mesh, &vertices[run->is_mirrored ? 1 : 2]);
}

static void append_bytes(Text *ply, const void *bytes, size_t size)
{
    memcpy(array_extend(ply, size), bytes, size);
}

static void append_ply(Text *ply, const WeldedMesh *mesh, bool has_normals, bool has_uvs)
{
    text_append(ply,
                "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n"
                "property float x\nproperty float y\nproperty float z\n%s%s"
                "element face %zu\nproperty list uchar uint vertex_indices\nend_header\n",
                mesh->vertices.count,
                has_normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
                has_uvs ? "property float u\nproperty float v\n" : "", mesh->corners.count / 3);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        const Vertex *vertex = &mesh->vertices.items[i];
        append_bytes(ply, &vertex->position, sizeof vertex->position);
        append_bytes(ply, &vertex->normal, has_normals ? sizeof vertex->normal : 0);
        append_bytes(ply, &vertex->uv, has_uvs ? sizeof vertex->uv : 0);
    }
    for (size_t i = 0; i < mesh->corners.count; i += 3) {
        array_push(ply, 3);
        append_bytes(ply, &mesh->corners.items[i], 3 * sizeof(uint32_t));
    }
}

size_t export_triangles(Text *ply, const BakedGeometry *geometry, const PrimitiveRun *run)
{
    WeldedMesh mesh = {0};
    for (uint32_t i = 0; i < run->primitive_count; i++) {
        PrimitiveVectors p = primitive_read(&geometry->primitives.items[run->first_primitive + i]);
        if (tag_kind(p.tag) == PRIMITIVE_TRIANGLE && !box_is_empty(primitive_bounds(p))) {
            add_triangle(&mesh, geometry, run, i, p);
        }
    }
    append_ply(ply, &mesh, run->first_normal != NONE, run->first_uv != NONE);
    size_t count = mesh.corners.count / 3;
    array_free(&mesh.vertices);
    array_free(&mesh.corners);
    map_free(&mesh.indices);
    return count;
}
