#include "src/import/mesh/topology/edges.h"

#include <string.h>

#include "src/base/map.h"

Triangles triangles_of_mesh(const Mesh *mesh)
{
    return (Triangles){(Vec3 *)mesh->positions.values, mesh->positions.count,
                       mesh->positions.indices, mesh->triangle_count};
}

/* An open-addressed table of welded vertices. Unlike a Map, it stores no keys. */
typedef struct {
    uint32_t *slots; /* a vertex plus 1, or 0 if free */
    size_t mask;
} VertexTable;

static bool is_same_point(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Gives the vertex plus 1. */
static uint32_t find_or_add(VertexTable *table, Triangles *welded, Vec3 position)
{
    position = add(position, broadcast(0.0f)); /* -0 becomes 0 */
    size_t slot = hash_bytes(0, &position, sizeof position) & table->mask;
    while (table->slots[slot] &&
           !is_same_point(welded->positions[table->slots[slot] - 1], position)) {
        slot = (slot + 1) & table->mask;
    }
    if (!table->slots[slot]) {
        welded->positions[welded->vertex_count++] = position;
        table->slots[slot] = welded->vertex_count;
    }
    return table->slots[slot];
}

Triangles triangles_weld(const Triangles *triangles)
{
    size_t corner_count = 3 * (size_t)triangles->triangle_count;
    size_t most = corner_count < triangles->vertex_count ? corner_count : triangles->vertex_count;
    Triangles welded = {.positions = allocate(most, sizeof(Vec3)),
                        .vertices = allocate(corner_count, sizeof(uint32_t)),
                        .triangle_count = triangles->triangle_count};
    size_t capacity = 1;
    while (capacity < 2 * most) {
        capacity *= 2;
    }
    VertexTable table = {allocate(capacity, sizeof(uint32_t)), capacity - 1};
    uint32_t *found = allocate(triangles->vertex_count, sizeof *found);
    for (size_t corner = 0; corner < corner_count; corner++) {
        uint32_t vertex = triangles->vertices[corner];
        if (!found[vertex]) {
            found[vertex] = find_or_add(&table, &welded, triangles->positions[vertex]);
        }
        welded.vertices[corner] = found[vertex] - 1;
    }
    release(found);
    release(table.slots);
    return welded;
}

void triangles_free(Triangles *triangles)
{
    release(triangles->positions);
    release(triangles->vertices);
}

static bool repeats_a_vertex(const Triangles *triangles, uint32_t corner)
{
    const uint32_t *vertices = triangles->vertices + (corner - corner % 3);
    return vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0];
}

static HalfEdge half_edge_at(const Triangles *triangles, uint32_t corner)
{
    uint32_t from = triangles->vertices[corner];
    uint32_t to = triangles->vertices[next_corner(corner)];
    return from < to ? (HalfEdge){from, to, corner} : (HalfEdge){to, from, corner};
}

/* A stable counting sort by one of the two vertices. */
static void sort_by_vertex(HalfEdges *edges, uint32_t vertex_count, bool by_low)
{
    uint32_t *starts = allocate((size_t)vertex_count + 1, sizeof *starts);
    for (size_t i = 0; i < edges->count; i++) {
        starts[(by_low ? edges->items[i].low : edges->items[i].high) + 1]++;
    }
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        starts[vertex + 1] += starts[vertex];
    }
    HalfEdge *sorted = allocate(edges->capacity, sizeof *sorted);
    for (size_t i = 0; i < edges->count; i++) {
        HalfEdge edge = edges->items[i];
        sorted[starts[by_low ? edge.low : edge.high]++] = edge;
    }
    release(edges->items);
    edges->items = sorted;
    release(starts);
}

HalfEdges half_edges_sorted(const Triangles *triangles)
{
    HalfEdges edges = {0};
    array_reserve(&edges, 3 * (size_t)triangles->triangle_count);
    for (uint32_t corner = 0; corner < 3 * triangles->triangle_count; corner++) {
        if (!repeats_a_vertex(triangles, corner)) {
            array_push(&edges, half_edge_at(triangles, corner));
        }
    }
    sort_by_vertex(&edges, triangles->vertex_count, false);
    sort_by_vertex(&edges, triangles->vertex_count, true);
    return edges;
}

size_t half_edges_on_edge(const HalfEdges *edges, size_t first)
{
    const HalfEdge *edge = edges->items + first;
    size_t count = 1;
    while (first + count < edges->count && edge[count].low == edge->low &&
           edge[count].high == edge->high) {
        count++;
    }
    return count;
}

/* The triangle's normal if its edge ran from the low vertex to the high one. */
static Vec3 normal_about_edge(const Triangles *triangles, HalfEdge edge)
{
    Vec3 low = triangles->positions[edge.low];
    Vec3 apex = corner_position(triangles, next_corner(next_corner(edge.corner)));
    return normalize_any(
        cross(normalize_any(sub(triangles->positions[edge.high], low)), sub(apex, low)));
}

float dihedral_cosine(const Triangles *triangles, HalfEdge a, HalfEdge b)
{
    return dot(normal_about_edge(triangles, a), normal_about_edge(triangles, b));
}
