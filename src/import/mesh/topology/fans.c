#include "src/import/mesh/topology/fans.h"

enum { MAX_FACES_ON_EDGE = 16 }; /* past this, comparing each pair would be slow */

/* About 25 degrees. The two sides of a bent quad are often split along different diagonals. */
#define OVERLAP_COSINE 0.9f

/* Faces that continue each other are wound alike if they run along their edge in opposite ways.
 * For faces on top of each other it is the reverse. */
static void join(Fans *fans, const Triangles *triangles, HalfEdge a, HalfEdge b, bool do_overlap)
{
    bool is_same_way = run_the_same_way(triangles, a, b);
    bool are_opposed = is_same_way != do_overlap;
    uint32_t b_end = next_corner(b.corner);
    sets_unite(fans->links, a.corner, is_same_way ? b.corner : b_end, are_opposed);
    sets_unite(fans->links, next_corner(a.corner), is_same_way ? b_end : b.corner, are_opposed);
}

static void note_copies(Fans *fans, uint32_t corner, uint8_t copies)
{
    fans->copies[corner] = copies > fans->copies[corner] ? copies : fans->copies[corner];
}

/* Where more than two sheets meet, the surface goes on between the two that bend least. */
static void join_on_edge(Fans *fans, const Triangles *triangles, const HalfEdge *faces,
                         size_t count)
{
    uint8_t copies[MAX_FACES_ON_EDGE] = {0};
    size_t flattest[2] = {0, 1};
    float least_cosine = INFINITY;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            float cosine = dihedral_cosine(triangles, faces[i], faces[j]);
            if (cosine > OVERLAP_COSINE) {
                join(fans, triangles, faces[i], faces[j], true);
                copies[i]++;
                copies[j]++;
            } else if (cosine < least_cosine) {
                least_cosine = cosine;
                flattest[0] = i;
                flattest[1] = j;
            }
        }
        note_copies(fans, faces[i].corner, copies[i]);
        note_copies(fans, next_corner(faces[i].corner), copies[i]);
    }
    join(fans, triangles, faces[flattest[0]], faces[flattest[1]], false);
}

Fans fans_find(const Triangles *triangles)
{
    size_t corner_count = 3 * (size_t)triangles->triangle_count;
    Fans fans = {sets_make(corner_count), allocate(corner_count, sizeof(uint8_t))};
    HalfEdges edges = half_edges_sorted(triangles);
    for (size_t first = 0, count = 0; first < edges.count; first += count) {
        count = half_edges_on_edge(&edges, first);
        if (count >= 2 && count <= MAX_FACES_ON_EDGE) {
            join_on_edge(&fans, triangles, edges.items + first, count);
        }
    }
    array_free(&edges);
    return fans;
}

void fans_free(Fans *fans)
{
    release(fans->links);
    release(fans->copies);
}
