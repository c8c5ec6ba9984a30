#include "src/compile/geometry/bake_points.h"

#include "src/compile/geometry/bake_shape.h"
#include "src/compile/models/spacing.h"

/* Spheres on a square grid close up at 0.71 of their spacing. */
#define RADIUS_PER_SPACING 0.75

double default_point_radius(const Mesh *mesh)
{
    float spacing = median_spacing((const Vec3 *)mesh->positions.values, mesh->positions.count);
    return spacing > 0.0f ? RADIUS_PER_SPACING * (double)spacing : 1;
}

static double radius_of(const PlacedNode *shape)
{
    return node_is_set(shape->node, PROP_RADIUS) ? node_number(shape->node, PROP_RADIUS)
                                                 : default_point_radius(mesh_of_shape(shape));
}

static Vec3 color_of(const Mesh *mesh, VectorList given, size_t point)
{
    if (given.count > 0) {
        const double *color = given.numbers + (given.count > 1 ? 3 * point : 0);
        return rounded((Double3){color[0], color[1], color[2]});
    }
    bool has_own = !mesh->colors.indices && point < mesh->colors.count;
    return has_own ? ((const Vec3 *)mesh->colors.values)[point] : broadcast(1.0f);
}

void bake_points(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run)
{
    const Mesh *mesh = mesh_of_shape(shape);
    const Vec3 *points = (const Vec3 *)mesh->positions.values;
    const Transform *transform = &shape->state.transform;
    VectorList given = node_vectors(shape->node, PROP_COLORS);
    Vec3 radius = broadcast((float)(radius_of(shape) * uniform_scale(transform)));
    uint32_t surface = (uint32_t)geometry->runs.count;
    run.first_color = (uint32_t)geometry->colors.count;
    Primitive *spheres = array_extend(&geometry->primitives, run.primitive_count);
    Vec3 *colors = array_extend(&geometry->colors, run.primitive_count);
#pragma omp parallel for if (run.primitive_count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < run.primitive_count; i++) {
        Vec3 center = rounded(transform_point(transform, widened(points[i])));
        spheres[i] = primitive_pack(PRIMITIVE_SPHERE, surface, center, radius, broadcast(0.0f));
        colors[i] = color_of(mesh, given, i);
    }
    array_push(&geometry->runs, run);
}

/* A line of no length is a dot. */
static Primitive tube_between(Vec3 from, Vec3 to, double radius, uint32_t surface)
{
    Double3 axis = double3_normalize(double3_add(widened(to), widened(from), -1));
    if (double3_length(axis) == 0) {
        return primitive_pack(PRIMITIVE_SPHERE, surface, from, broadcast((float)radius),
                              broadcast(0.0f));
    }
    Double3 aside = fabs(axis.y) < 0.9 ? (Double3){0, 1, 0} : (Double3){1, 0, 0};
    Double3 out = double3_normalize(double3_cross(axis, aside));
    return primitive_pack(PRIMITIVE_TUBE, surface, from, to,
                          rounded(double3_add((Double3){0}, out, radius)));
}

/* They stay round under any transform. Points that lie close together shrink until they just close
 * up, so that a scan keeps its detail. */
static double placed_radius(const Mesh *mesh, const Transform *transform)
{
    double scale = 0;
    for (int i = 0; i < 3; i++) {
        scale = fmax(scale, double3_length(transform_column(transform, i)));
    }
    float spacing = mesh->line_count > 0 ? 0.0f
                                         : median_spacing((const Vec3 *)mesh->positions.values,
                                                          mesh->positions.count);
    return scale * (spacing > 0.0f
                        ? fmin((double)mesh->radius, RADIUS_PER_SPACING * (double)spacing)
                        : (double)mesh->radius);
}

void bake_points_or_lines(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run)
{
    const Mesh *mesh = mesh_of_shape(shape);
    const Vec3 *points = (const Vec3 *)mesh->positions.values;
    const Vec3 *given_colors = (const Vec3 *)mesh->colors.values;
    const Transform *transform = &shape->state.transform;
    double radius = placed_radius(mesh, transform);
    uint32_t surface = (uint32_t)geometry->runs.count;
    run.file_material = mesh->materials.count > 0 ? 0 : NONE;
    run.first_color = given_colors ? (uint32_t)geometry->colors.count : NONE;
    Primitive *primitives = array_extend(&geometry->primitives, run.primitive_count);
    Vec3 *colors = given_colors ? array_extend(&geometry->colors, run.primitive_count) : NULL;
#pragma omp parallel for if (run.primitive_count > MIN_PARALLEL_ITEMS)
    for (size_t i = 0; i < run.primitive_count; i++) {
        size_t from = mesh->line_ends ? mesh->line_ends[2 * i] : i;
        size_t to = mesh->line_ends ? mesh->line_ends[2 * i + 1] : i;
        primitives[i] =
            tube_between(rounded(transform_point(transform, widened(points[from]))),
                         rounded(transform_point(transform, widened(points[to]))), radius, surface);
        if (colors) {
            colors[i] = lerp3(given_colors[from], given_colors[to], 0.5f);
        }
    }
    array_push(&geometry->runs, run);
}
