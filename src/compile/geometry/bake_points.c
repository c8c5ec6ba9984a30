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
