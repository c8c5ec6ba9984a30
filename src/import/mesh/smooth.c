/* Angle-weighted vertex normals: each face counts by its angle at the vertex, so the result does
 * not depend on how polygons were triangulated. Thuermer and Wuethrich, "Computing Vertex Normals
 * from Polygonal Facets", 1998. */
#include "src/import/mesh/smooth.h"

#include "kernels/math/vector.h"
#include "src/base/map.h"
#include "src/base/memory.h"

/* Gives, for each vertex, the first with the same position. Files repeat a vertex along seams, or
 * for each face. */
static uint32_t *weld(const Vec3 *positions, uint32_t count)
{
    uint32_t *firsts = allocate(count, sizeof *firsts);
    Map first_by_place = {0};
    for (uint32_t i = 0; i < count; i++) {
        Vec3 place = add(positions[i], broadcast(0.0f)); /* -0 becomes 0 */
        if (!map_find(&first_by_place, &place, sizeof place, &firsts[i])) {
            firsts[i] = i;
            map_put(&first_by_place, &place, sizeof place, i);
        }
    }
    map_free(&first_by_place);
    return firsts;
}

static Vec3 angle_weighted_normal(Vec3 corner, Vec3 next, Vec3 previous)
{
    Vec3 along = normalize_any(sub(next, corner));
    Vec3 back = normalize_any(sub(previous, corner));
    Vec3 normal = cross(along, back);
    float sine = length(normal);
    return sine > 0.0f ? scale(normal, atan2f(sine, dot(along, back)) / sine) : broadcast(0.0f);
}

MeshAttribute smooth_normals(const Mesh *mesh)
{
    const Vec3 *positions = (const Vec3 *)mesh->positions.values;
    uint32_t *firsts = weld(positions, mesh->positions.count);
    Vec3 *normals = allocate(mesh->positions.count, sizeof *normals);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *corners = mesh->positions.indices + 3 * triangle;
        for (int i = 0; i < 3; i++) {
            Vec3 *sum = &normals[firsts[corners[i]]];
            *sum = add(*sum,
                       angle_weighted_normal(positions[corners[i]], positions[corners[(i + 1) % 3]],
                                             positions[corners[(i + 2) % 3]]));
        }
    }
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        normals[i] = normals[firsts[i]];
    }
    release(firsts);
    return (MeshAttribute){.values = (float *)normals, .count = mesh->positions.count};
}
