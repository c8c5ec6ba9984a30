/* Loop, "Smooth Subdivision Surfaces Based on Triangles", 1987, with Warren's weights, as in pbrt.
 */
#include "src/description/limits.h"
#include "src/import/scene/pbrt/meshes.h"

enum { MAX_TRIANGLES = LIMIT_ITEMS / 10 };

typedef struct {
    uint32_t ends[2];
    uint32_t face_count;
    double opposite[3]; /* the sum of its faces' third corners */
} Edge;

typedef struct {
    Edge *edges;
    size_t count;
    uint32_t *of_corner; /* the edge from each corner to the next */
    size_t corner_count;
} Edges;

/* A vertex's neighbours: all of them, and those along a boundary. */
typedef struct {
    double sum[2][3];
    uint32_t count[2];
} Ring;

static void add_to(double sum[3], const double *positions, size_t vertex)
{
    for (size_t k = 0; k < 3; k++) {
        sum[k] += positions[3 * vertex + k];
    }
}

static Edges find_edges(const PbrtMesh *mesh)
{
    Edges found = {0};
    Map known = {0};
    found.edges = allocate(mesh->indices.count, sizeof(Edge));
    found.of_corner = allocate(mesh->indices.count, sizeof(uint32_t));
    found.corner_count = mesh->indices.count;
    for (size_t i = 0; i < mesh->indices.count; i++) {
        const uint32_t *face = mesh->indices.items + i / 3 * 3;
        uint32_t a = face[i % 3];
        uint32_t b = face[(i + 1) % 3];
        Edge edge = {.ends = {a < b ? a : b, a < b ? b : a}};
        uint32_t index = (uint32_t)found.count;
        if (!map_find(&known, edge.ends, sizeof edge.ends, &index)) {
            map_put(&known, edge.ends, sizeof edge.ends, index);
            found.edges[found.count++] = edge;
        }
        found.edges[index].face_count++;
        add_to(found.edges[index].opposite, mesh->positions.items, face[(i + 2) % 3]);
        found.of_corner[i] = index;
    }
    map_free(&known);
    return found;
}

/* Moves the first `count` vertices toward their neighbours: by one step, or to the limit surface.
 */
static void smooth(double *positions, size_t count, const Edges *edges, bool to_limit)
{
    Ring *rings = allocate(count, sizeof *rings);
    for (size_t i = 0; i < 2 * edges->count; i++) {
        const Edge *edge = &edges->edges[i / 2];
        Ring *ring = &rings[edge->ends[i % 2]];
        for (int kind = 0; kind < (edge->face_count == 2 ? 1 : 2); kind++) {
            add_to(ring->sum[kind], positions, edge->ends[1 - i % 2]);
            ring->count[kind]++;
        }
    }
    for (size_t vertex = 0; vertex < count; vertex++) {
        bool is_boundary = rings[vertex].count[1] > 0;
        double valence = rings[vertex].count[is_boundary];
        double share = is_boundary ? 0.25 : valence == 3 ? 0.5625 : 0.375;
        share = to_limit ? share / (share + 0.375) : share;
        for (size_t k = 0; k < 3 && valence > 0; k++) {
            double *x = &positions[3 * vertex + k];
            *x += share * (rings[vertex].sum[is_boundary][k] / valence - *x);
        }
    }
    release(rings);
}

/* Adds a vertex for each edge, and makes four faces of each. */
static void split(PbrtMesh *mesh, const Edges *edges)
{
    uint32_t first = (uint32_t)(mesh->positions.count / 3);
    for (size_t i = 0; i < edges->count; i++) {
        const Edge *edge = &edges->edges[i];
        double ends[3] = {0};
        add_to(ends, mesh->positions.items, edge->ends[0]);
        add_to(ends, mesh->positions.items, edge->ends[1]);
        for (size_t k = 0; k < 3; k++) {
            array_push(&mesh->positions,
                       edge->face_count == 2 ? (3 * ends[k] + edge->opposite[k]) / 8 : ends[k] / 2);
        }
    }
    for (size_t i = 0; i < edges->corner_count; i++) {
        uint32_t after = first + edges->of_corner[i];
        uint32_t before = first + edges->of_corner[i / 3 * 3 + (i + 2) % 3];
        const uint32_t tip[3] = {mesh->indices.items[i], after, before};
        memcpy(array_extend(&mesh->indices, 3), tip, sizeof tip);
        mesh->indices.items[i] = after;
    }
}

void pbrt_subdivide(const Parameters *parameters, PbrtMesh *mesh)
{
    double levels = pbrt_number(parameters, "levels", pbrt_number(parameters, "nlevels", 3));
    pbrt_ignore(parameters, "scheme");
    mesh->normals.count = mesh->uvs.count = 0;
    bool is_last = mesh->indices.count == 0;
    for (int level = 1; !is_last; level++) {
        is_last = level > levels || mesh->indices.count / 3 * 4 > MAX_TRIANGLES;
        if (is_last && level <= levels) {
            importer_warn(parameters->importer, parameters->span,
                          "subdivision stops short of %d triangles", MAX_TRIANGLES);
        }
        size_t count = mesh->positions.count / 3;
        Edges edges = find_edges(mesh);
        if (!is_last) {
            split(mesh, &edges);
        }
        smooth(mesh->positions.items, count, &edges, is_last);
        release(edges.edges);
        release(edges.of_corner);
    }
}
