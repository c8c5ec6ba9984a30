/* Angle-weighted vertex normals: each face counts by its angle at the vertex, so the result does
 * not depend on how polygons were triangulated. Thuermer and Wuethrich, "Computing Vertex Normals
 * from Polygonal Facets", 1998.
 *
 * One pass sums the faces as they are wound. It also finds the vertices where that may be wrong,
 * and only those are summed again with the help of adjacency. */
#include "src/import/mesh/smooth.h"

#include <string.h>

#include "src/base/map.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/topology/fans.h"

typedef ARRAY(Vec3) Normals;

typedef struct {
    Vec3 normal; /* of unit length, or zero if the face has no area */
    float angles[3];
} Face;

/* What shows whether the faces around a vertex are one closed fan, all wound alike. */
typedef struct {
    float angle;
    uint32_t balance; /* the hashes of the edges that leave, less those of the edges that arrive */
} FanCheck;

static Face face_of(const Triangles *triangles, size_t triangle)
{
    Vec3 edges[3];
    float size = 0;
    for (size_t i = 0; i < 3; i++) {
        edges[i] = sub(corner_position(triangles, 3 * triangle + (i + 1) % 3),
                       corner_position(triangles, 3 * triangle + i));
        size = maxf(size, max_component(abs3(edges[i])));
    }
    for (size_t i = 0; i < 3; i++) {
        edges[i] = scale(edges[i], 1 / size); /* so that products stay in a float's range */
    }
    Vec3 normal = cross(edges[0], edges[1]);
    float twice_area = length(normal);
    if (!(twice_area > 0)) {
        return (Face){0};
    }
    float first = PI / 2 + atanf(dot(edges[2], edges[0]) / twice_area);
    float second = PI / 2 + atanf(dot(edges[0], edges[1]) / twice_area);
    return (Face){scale(normal, 1 / twice_area), {first, second, maxf(PI - first - second, 0)}};
}

static uint32_t hash_vertex(uint32_t vertex)
{
    uint64_t hash = vertex * 0x9E3779B97F4A7C15u;
    return (uint32_t)((hash ^ hash >> 32) * 0xD6E8FEB86659FD93u >> 32);
}

static void sum_as_wound(const Triangles *triangles, Vec3 *normals, FanCheck *checks)
{
    for (size_t triangle = 0; triangle < triangles->triangle_count; triangle++) {
        const uint32_t *vertices = triangles->vertices + 3 * triangle;
        const uint32_t hashes[] = {hash_vertex(vertices[0]), hash_vertex(vertices[1]),
                                   hash_vertex(vertices[2])};
        Face face = face_of(triangles, triangle);
        for (size_t i = 0; i < 3; i++) {
            normals[vertices[i]] = add_scaled(normals[vertices[i]], face.normal, face.angles[i]);
            checks[vertices[i]].angle += face.angles[i];
            checks[vertices[i]].balance += hashes[(i + 1) % 3] - hashes[(i + 2) % 3];
        }
    }
}

/* A flipped face or a border leaves edges unbalanced. Doubled faces balance, but cancel. */
static bool *find_irregular_vertices(const Triangles *triangles, Vec3 *normals)
{
    FanCheck *checks = allocate(triangles->vertex_count, sizeof *checks);
    sum_as_wound(triangles, normals, checks);
    bool *is_irregular = allocate(triangles->vertex_count, sizeof *is_irregular);
    for (size_t i = 0; i < triangles->vertex_count; i++) {
        is_irregular[i] = checks[i].balance != 0 || length(normals[i]) < checks[i].angle / 2;
    }
    release(checks);
    return is_irregular;
}

/* The triangles that touch an irregular vertex. */
typedef struct {
    Triangles triangles;
    IndexArray origins; /* each triangle's index in the whole mesh */
    const bool *is_irregular;
    Fans fans;
} Patch;

static Patch patch_make(const Triangles *whole, const bool *is_irregular)
{
    Patch patch = {.triangles = *whole, .is_irregular = is_irregular};
    IndexArray vertices = {0};
    for (uint32_t triangle = 0; triangle < whole->triangle_count; triangle++) {
        const uint32_t *corners = whole->vertices + 3 * (size_t)triangle;
        if (is_irregular[corners[0]] || is_irregular[corners[1]] || is_irregular[corners[2]]) {
            array_push(&patch.origins, triangle);
            memcpy(array_extend(&vertices, 3), corners, 3 * sizeof *corners);
        }
    }
    patch.triangles.vertices = vertices.items;
    patch.triangles.triangle_count = (uint32_t)patch.origins.count;
    patch.fans = fans_find(&patch.triangles);
    return patch;
}

/* Each fan's sum is at its root corner. Faces on top of each other share one face's weight. */
static Vec3 *sum_fans(const Patch *patch)
{
    Vec3 *sums = allocate(3 * patch->origins.count, sizeof *sums);
    for (uint32_t triangle = 0; triangle < patch->origins.count; triangle++) {
        Face face = face_of(&patch->triangles, triangle);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            SetLink fan = sets_find(patch->fans.links, corner);
            float weight = face.angles[corner % 3] / (float)(1 + patch->fans.copies[corner]);
            sums[fan.parent] =
                add_scaled(sums[fan.parent], face.normal, fan.is_flipped ? -weight : weight);
        }
    }
    return sums;
}

/* Fans that share only a vertex have no edge to compare their windings by. So one counts as flipped
 * if it clearly faces away from those before it. Gives that for each root corner. */
static bool *merge_fans(const Patch *patch, Vec3 *normals)
{
    size_t corner_count = 3 * patch->origins.count;
    const uint32_t *vertices = patch->triangles.vertices;
    for (size_t corner = 0; corner < corner_count; corner++) {
        if (patch->is_irregular[vertices[corner]]) {
            normals[vertices[corner]] = broadcast(0.0f);
        }
    }
    Vec3 *sums = sum_fans(patch);
    bool *is_flipped = allocate(corner_count, sizeof *is_flipped);
    for (size_t corner = 0; corner < corner_count; corner++) {
        if (patch->is_irregular[vertices[corner]] && patch->fans.links[corner].parent == corner) {
            Vec3 *normal = &normals[vertices[corner]];
            is_flipped[corner] =
                dot(*normal, sums[corner]) < -0.5f * length(*normal) * length(sums[corner]);
            *normal = add_scaled(*normal, sums[corner], is_flipped[corner] ? -1.0f : 1.0f);
        }
    }
    release(sums);
    return is_flipped;
}

/* Corrects the normals of the irregular vertices, and points flipped corners at negated copies. */
static void mend(const Patch *patch, Normals *normals, uint32_t *indices)
{
    bool *is_fan_flipped = merge_fans(patch, normals->items);
    uint32_t *negated = allocate(normals->count, sizeof *negated);
    for (uint32_t corner = 0; corner < 3 * patch->origins.count; corner++) {
        uint32_t vertex = patch->triangles.vertices[corner];
        SetLink fan = sets_find(patch->fans.links, corner);
        if (!patch->is_irregular[vertex] || fan.is_flipped == is_fan_flipped[fan.parent]) {
            continue;
        }
        if (!negated[vertex]) {
            Vec3 normal = negate(normals->items[vertex]);
            negated[vertex] = (uint32_t)normals->count;
            array_push(normals, normal);
        }
        indices[3 * (size_t)patch->origins.items[corner / 3] + corner % 3] = negated[vertex];
    }
    release(negated);
    release(is_fan_flipped);
}

/* Takes over the triangles' arrays. */
static MeshAttribute normals_of(Triangles triangles)
{
    size_t count = triangles.vertex_count;
    Normals normals = {allocate(count, sizeof(Vec3)), count, count};
    bool *is_irregular = find_irregular_vertices(&triangles, normals.items);
    Patch patch = patch_make(&triangles, is_irregular);
    mend(&patch, &normals, triangles.vertices);
    fans_free(&patch.fans);
    array_free(&patch.origins);
    release(patch.triangles.vertices);
    release(is_irregular);
    release(triangles.positions);
    return (MeshAttribute){(float *)normals.items, (uint32_t)normals.count, triangles.vertices};
}

MeshAttribute smooth_normals(const Mesh *mesh)
{
    Triangles triangles = triangles_of_mesh(mesh);
    return normals_of(triangles_weld(&triangles));
}

/* Gives each vertex a copy for each group that uses it. Most are in one, and need no lookup. */
typedef struct {
    const Vec3 *originals;
    ARRAY(Vec3) positions;
    struct {
        uint32_t group;
        uint32_t copy;
    } * firsts;
    Map later_copies;
} GroupSplitter;

static uint32_t copy_in_group(GroupSplitter *splitter, uint32_t vertex, uint32_t group)
{
    if (splitter->firsts[vertex].group == group) {
        return splitter->firsts[vertex].copy;
    }
    const uint32_t key[] = {vertex, group};
    uint32_t copy = (uint32_t)splitter->positions.count;
    if (splitter->firsts[vertex].group == 0) {
        splitter->firsts[vertex].group = group;
        splitter->firsts[vertex].copy = copy;
    } else if (map_find(&splitter->later_copies, key, sizeof key, &copy)) {
        return copy;
    } else {
        map_put(&splitter->later_copies, key, sizeof key, copy);
    }
    array_push(&splitter->positions, splitter->originals[vertex]);
    return copy;
}

/* Leaves out the triangles of group 0. */
static Triangles split_by_group(const Mesh *mesh, const uint32_t *groups)
{
    GroupSplitter splitter = {.originals = (const Vec3 *)mesh->positions.values};
    splitter.firsts = allocate(mesh->positions.count, sizeof *splitter.firsts);
    array_reserve(&splitter.positions, mesh->positions.count);
    uint32_t *vertices = allocate(mesh->triangle_count, 3 * sizeof *vertices);
    size_t count = 0;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
        if (groups[corner / 3] != 0) {
            vertices[count++] =
                copy_in_group(&splitter, mesh->positions.indices[corner], groups[corner / 3]);
        }
    }
    release(splitter.firsts);
    map_free(&splitter.later_copies);
    return (Triangles){splitter.positions.items, (uint32_t)splitter.positions.count, vertices,
                       (uint32_t)(count / 3)};
}

MeshAttribute smooth_normals_in_groups(const Mesh *mesh, const uint32_t *groups)
{
    Triangles grouped = split_by_group(mesh, groups);
    MeshAttribute normals = normals_of(grouped);
    /* From the end, so that the indices can spread out to their triangles in place. */
    size_t left = 3 * (size_t)grouped.triangle_count;
    for (size_t corner = 3 * (size_t)mesh->triangle_count; corner-- > 0;) {
        normals.indices[corner] = groups[corner / 3] != 0 ? normals.indices[--left] : MESH_NONE;
    }
    return normals;
}
