/* Triangles that edges join make a shell. A watertight shell is a solid's. Any other is one if
 * nearly all rays from its back land on the back of some shell, which holds across cracks of any
 * shape without a tolerance for welding them. */
#include "src/import/mesh/topology/sheets.h"

#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/topology/disjoint_sets.h"
#include "src/import/mesh/topology/triangle_tree.h"

enum {
    RAYS = 64,
    MOST_LEAKS = RAYS / 8,
    ENOUGH_HITS = RAYS / 4, /* for a solid, and without any leak to stop early */
    NEIGHBOURS = 8,         /* compared with each face on an edge, which may have any number */
};

#define COINCIDENT_COSINE 0.995f

typedef struct {
    uint32_t first, count; /* in the list of triangles by shell */
    double area;
    double doubled_area;
    bool is_open;
    bool is_sheet;
} Shell;

typedef struct {
    const Triangles *triangles;
    SetLink *links;
    bool *is_doubled; /* each triangle: back to back with another */
    bool *is_open;    /* each triangle: at an edge that has other than two */
    uint32_t *shell_of;
    ARRAY(Shell) shells;
    uint32_t *by_shell;
    double *area_sums; /* within each shell, in the order of `by_shell` */
} Survey;

static Vec3 twice_area_vector(const Triangles *triangles, size_t triangle)
{
    Vec3 corner = corner_position(triangles, 3 * triangle);
    return cross(sub(corner_position(triangles, 3 * triangle + 1), corner),
                 sub(corner_position(triangles, 3 * triangle + 2), corner));
}

static void mark_on_edge(Survey *survey, const HalfEdge *faces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        survey->is_open[faces[i].corner / 3] |= count != 2;
        for (size_t j = i + 1; j < count && j <= i + NEIGHBOURS; j++) {
            uint32_t a = faces[i].corner / 3;
            uint32_t b = faces[j].corner / 3;
            bool coincide =
                dihedral_cosine(survey->triangles, faces[i], faces[j]) > COINCIDENT_COSINE;
            if (coincide && !run_the_same_way(survey->triangles, faces[i], faces[j])) {
                survey->is_doubled[a] = survey->is_doubled[b] = true;
            }
            if (coincide || count == 2) {
                sets_unite(survey->links, a, b, false);
            }
        }
    }
}

/* An edge within a doubled sheet has four faces. */
static void join_doubled_on_edge(Survey *survey, const HalfEdge *faces, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint32_t a = faces[i - 1].corner / 3;
        uint32_t b = faces[i].corner / 3;
        if (survey->is_doubled[a] && survey->is_doubled[b]) {
            sets_unite(survey->links, a, b, false);
        }
    }
}

static void visit_edges(Survey *survey, const HalfEdges *edges,
                        void (*visit)(Survey *survey, const HalfEdge *faces, size_t count))
{
    for (size_t first = 0, count = 0; first < edges->count; first += count) {
        count = half_edges_on_edge(edges, first);
        visit(survey, edges->items + first, count);
    }
}

static void number_shells(Survey *survey)
{
    for (uint32_t i = 0; i < survey->triangles->triangle_count; i++) {
        uint32_t root = sets_find(survey->links, i).parent;
        survey->shell_of[i] = root == i ? (uint32_t)survey->shells.count : survey->shell_of[root];
        if (survey->shell_of[i] < survey->shells.count) {
            survey->shells.items[survey->shell_of[i]].count++;
        } else {
            array_push(&survey->shells, (Shell){.count = 1});
        }
    }
}

static void measure_shells(Survey *survey)
{
    uint32_t first = 0;
    for (size_t i = 0; i < survey->shells.count; i++) {
        Shell *shell = &survey->shells.items[i];
        shell->first = first;
        first += shell->count;
        shell->count = 0;
    }
    for (uint32_t i = 0; i < survey->triangles->triangle_count; i++) {
        Shell *shell = &survey->shells.items[survey->shell_of[i]];
        double area = (double)length_any(twice_area_vector(survey->triangles, i));
        area = area > 0 ? area : 0;
        shell->area += area;
        shell->doubled_area += survey->is_doubled[i] ? area : 0;
        shell->is_open |= survey->is_open[i];
        survey->by_shell[shell->first + shell->count] = i;
        survey->area_sums[shell->first + shell->count++] = shell->area;
    }
}

/* The faces along a lens's sharp rim nearly coincide too, but they are a small part of it. */
static bool is_doubled(const Shell *shell)
{
    return shell->doubled_area > 0.75 * shell->area;
}

static bool is_watertight(const Shell *shell)
{
    return !shell->is_open && !is_doubled(shell);
}

/* A Kronecker sequence, whose first points are well spread however few are taken. */
static float sample_at(uint32_t ray, size_t dimension)
{
    static const float steps[] = {0.618034f, 0.754878f, 0.569840f, 0.414214f, 0.732051f};
    float value = 0.5f + (float)ray * steps[dimension];
    return value - floorf(value);
}

static uint32_t triangle_by_area(const Survey *survey, const Shell *shell, float fraction)
{
    size_t low = shell->first;
    size_t high = low + shell->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (survey->area_sums[middle] <= (double)fraction * shell->area) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return survey->by_shell[low];
}

static TreeRay ray_from_back(const Survey *survey, const Shell *shell, uint32_t index)
{
    const Triangles *triangles = survey->triangles;
    size_t triangle = triangle_by_area(survey, shell, sample_at(index, 0));
    Vec3 far_side = lerp3(corner_position(triangles, 3 * triangle + 1),
                          corner_position(triangles, 3 * triangle + 2), sample_at(index, 3));
    Vec3 origin =
        lerp3(corner_position(triangles, 3 * triangle), far_side, sqrtf(sample_at(index, 4)));
    Basis back = basis_from_normal(negate(normalize_any(twice_area_vector(triangles, triangle))));
    Vec3 direction = sample_cosine_hemisphere(vec2(sample_at(index, 1), sample_at(index, 2)));
    float rounding = 1e-6f * max_component(max3(abs3(origin), abs3(far_side)));
    return (TreeRay){origin, from_local(back, direction), rounding / direction.z, INFINITY,
                     MESH_NONE};
}

/* A doubled shell may be where two solids touch. But a ray only ever sees its front, so other
 * doubled shells cannot close it into a solid. */
static bool encloses_volume(const Survey *survey, const TriangleTree *tree, const Shell *shell)
{
    uint32_t hits = 0;
    uint32_t leaks = 0;
    for (uint32_t i = 0; i < RAYS && leaks < MOST_LEAKS && (leaks > 0 || hits < ENOUGH_HITS); i++) {
        TreeRay ray = ray_from_back(survey, shell, i);
        triangle_tree_intersect(tree, &ray);
        bool is_hit = ray.triangle != MESH_NONE;
        if (is_hit && is_doubled(&survey->shells.items[survey->shell_of[ray.triangle]])) {
            hits += !is_doubled(shell);
        } else if (is_hit &&
                   dot(twice_area_vector(survey->triangles, ray.triangle), ray.direction) > 0) {
            hits++;
        } else {
            leaks++;
        }
    }
    return leaks < MOST_LEAKS && hits >= ENOUGH_HITS;
}

/* Watertight shells close nothing but themselves, so rays pass through them. */
static void test_open_shells(Survey *survey)
{
    IndexArray targets = {0};
    for (uint32_t i = 0; i < survey->triangles->triangle_count; i++) {
        if (!is_watertight(&survey->shells.items[survey->shell_of[i]])) {
            array_push(&targets, i);
        }
    }
    if (targets.count == 0) {
        return;
    }
    TriangleTree tree = triangle_tree_build(survey->triangles, targets.items, targets.count);
    for (size_t i = 0; i < survey->shells.count; i++) {
        Shell *shell = &survey->shells.items[i];
        shell->is_sheet = !is_watertight(shell) && !encloses_volume(survey, &tree, shell);
    }
    array_free(&tree.nodes);
    array_free(&targets);
}

static void survey_free(Survey *survey)
{
    release(survey->links);
    release(survey->is_doubled);
    release(survey->is_open);
    release(survey->shell_of);
    array_free(&survey->shells);
    release(survey->by_shell);
    release(survey->area_sums);
}

bool *find_sheets(const Triangles *triangles)
{
    size_t count = triangles->triangle_count;
    Survey survey = {
        .triangles = triangles,
        .links = sets_make(count),
        .is_doubled = allocate(count, sizeof(bool)),
        .is_open = allocate(count, sizeof(bool)),
        .shell_of = allocate(count, sizeof(uint32_t)),
        .by_shell = allocate(count, sizeof(uint32_t)),
        .area_sums = allocate(count, sizeof(double)),
    };
    HalfEdges edges = half_edges_sorted(triangles);
    visit_edges(&survey, &edges, mark_on_edge);
    visit_edges(&survey, &edges, join_doubled_on_edge);
    array_free(&edges);
    number_shells(&survey);
    measure_shells(&survey);
    test_open_shells(&survey);
    bool *is_sheet = allocate(count, sizeof *is_sheet);
    for (size_t i = 0; i < count; i++) {
        is_sheet[i] = survey.shells.items[survey.shell_of[i]].is_sheet;
    }
    survey_free(&survey);
    return is_sheet;
}
