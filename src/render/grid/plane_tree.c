#include "src/render/grid/plane_tree.h"

enum { MOST_WITHOUT_A_TREE = 12, COEFFICIENTS = 4 };

typedef struct {
    float coefficients[COEFFICIENTS];
    float reach; /* of its defining point from the tree's origin, which its test rounds with */
    uint32_t id;
} Equation;

typedef struct {
    ARRAY(PlaneNode) nodes;
    float size; /* the mean of the reaches: a length at which a normal's error counts like an
                   offset's */
} TreeBuilder;

/* The origin is on its positive side, so that planes which are alike have like equations. */
static Equation equation_of(const Primitive *primitives, uint32_t id, Vec3 origin)
{
    PrimitiveVectors p = primitive_read(primitives + id);
    Vec3 to_origin = sub(origin, p.a);
    Vec3 normal = facing(normalize_any(cross(p.b, p.c)), to_origin);
    return (Equation){
        {normal.x, normal.y, normal.z, dot(normal, to_origin)}, length_any(to_origin), id};
}

static int compare_coefficient(const void *a, const void *b, void *which)
{
    const Equation *one = a;
    const Equation *other = b;
    float x = one->coefficients[*(int *)which];
    float y = other->coefficients[*(int *)which];
    return x != y ? (x < y ? -1 : 1) : (one->id < other->id ? -1 : 1);
}

static Interval coefficient_range(const Equation *equations, size_t count, int which)
{
    Interval range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        range.low = minf(equations[i].coefficients[which], range.low);
        range.high = maxf(equations[i].coefficients[which], range.high);
    }
    return range;
}

static PlaneNode bound_equations(const Equation *equations, size_t count)
{
    float middle[COEFFICIENTS];
    for (int c = 0; c < COEFFICIENTS; c++) {
        Interval range = coefficient_range(equations, count, c);
        middle[c] = 0.5f * (range.low + range.high);
    }
    PlaneNode node = {{middle[0], middle[1], middle[2], middle[3]},
                      {.primitive = count == 1 ? equations->id : NONE}};
    for (size_t i = 0; i < count; i++) {
        const float *own = equations[i].coefficients;
        float normal = length(sub(vec3(own[0], own[1], own[2]), xyz(node.middle)));
        float offset = fabsf(own[3] - node.middle.w);
        node.spread.normal = maxf(normal + PLANE_ROUNDING, node.spread.normal);
        node.spread.offset = maxf(offset + PLANE_ROUNDING * equations[i].reach, node.spread.offset);
    }
    return node;
}

static int widest_coefficient(const TreeBuilder *builder, const Equation *equations, size_t count)
{
    int widest = 0;
    float best_width = 0.0f;
    for (int c = 0; c < COEFFICIENTS; c++) {
        Interval range = coefficient_range(equations, count, c);
        float width = (range.high - range.low) * (c < 3 ? builder->size : 1.0f);
        widest = width > best_width ? c : widest;
        best_width = maxf(width, best_width);
    }
    return widest;
}

static void add_subtree(TreeBuilder *builder, Equation *equations, size_t count)
{
    size_t index = builder->nodes.count;
    array_push(&builder->nodes, bound_equations(equations, count));
    if (count > 1) {
        int which = widest_coefficient(builder, equations, count);
        qsort_r(equations, count, sizeof *equations, compare_coefficient, &which);
        add_subtree(builder, equations, count / 2);
        add_subtree(builder, equations + count / 2, count - count / 2);
    }
    builder->nodes.items[index].spread.skip = (uint32_t)builder->nodes.count;
}

PlaneTree build_plane_tree(Device *device, const Primitive *primitives, Members planes)
{
    if (planes.count <= MOST_WITHOUT_A_TREE) {
        return (PlaneTree){0};
    }
    PlaneTree tree = {.plane_count = planes.count};
    float share = 1.0f / (float)planes.count;
    for (uint32_t i = 0; i < planes.count; i++) {
        tree.origin = add_scaled(tree.origin, primitive_read(primitives + planes.ids[i]).a, share);
    }
    TreeBuilder builder = {0};
    Equation *equations = allocate(planes.count, sizeof *equations);
    for (uint32_t i = 0; i < planes.count; i++) {
        equations[i] = equation_of(primitives, planes.ids[i], tree.origin);
        builder.size += share * equations[i].reach;
    }
    add_subtree(&builder, equations, planes.count);
    tree.node_count = (uint32_t)builder.nodes.count;
    tree.nodes = device_upload(device, builder.nodes.items, tree.node_count * sizeof(PlaneNode));
    array_free(&builder.nodes);
    release(equations);
    return tree;
}
