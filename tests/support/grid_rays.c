#include "tests/support/grid_rays.h"

#include "tests/support/chi_square.h"

enum { RAY_KINDS = 7, TARGET_TRIES = 200 };

typedef struct {
    const Compiled *compiled;
    Box bounds;
    uint32_t drawn;
} RayMaker;

static float draw(RayMaker *maker)
{
    return seeded_uniform(17, maker->drawn++);
}

static Vec3 draw_vector(RayMaker *maker)
{
    Vec3 v;
    v.x = 2.0f * draw(maker) - 1.0f;
    v.y = 2.0f * draw(maker) - 1.0f;
    v.z = 2.0f * draw(maker) - 1.0f;
    return v;
}

static Vec3 draw_point(RayMaker *maker)
{
    return add_scaled(box_center(maker->bounds), mul(draw_vector(maker), box_size(maker->bounds)),
                      0.5f);
}

static Vec3 draw_axis(RayMaker *maker)
{
    int pick = (int)(6.0f * draw(maker));
    return scale(vec3(pick % 3 == 0, pick % 3 == 1, pick % 3 == 2), pick < 3 ? 1.0f : -1.0f);
}

/* The inverse of to_lattice, but from the lattice's corner. The map's rows are square to each
 * other. */
static Vec3 from_lattice(const Grid *grid, Vec3 p)
{
    Matrix m = grid->to_lattice;
    Basis axes = {reciprocal_vector(xyz(m.x)), reciprocal_vector(xyz(m.y)),
                  reciprocal_vector(xyz(m.z))};
    return add(matrix_translation(m), from_local(axes, p));
}

/* A corner of the cells of some level of one of the outer grids. */
static Vec3 draw_cell_corner(RayMaker *maker)
{
    const SceneGrids *grids = &maker->compiled->resident.grids;
    const Grid *chosen = NULL;
    float seen = 0.0f;
    for (uint32_t i = grids->first_outer_grid; i != NONE; i = grids->table.items[i].next) {
        const Grid *grid = &grids->table.items[i];
        if (grid->cells && box_contains(grid->bounds, box_center(maker->bounds)) &&
            draw(maker) * ++seen < 1.0f) {
            chosen = grid;
        }
    }
    Vec3 point = draw_point(maker);
    if (!chosen) {
        return point;
    }
    float side = ldexpf(LATTICE_UNIT, (int)chosen->top_shift - (int)(6.0f * draw(maker)));
    Vec3 cells = scale(sub(to_lattice(chosen, point), broadcast(1.0f)), 1.0f / side);
    return from_lattice(chosen,
                        scale(vec3(roundf(cells.x), roundf(cells.y), roundf(cells.z)), side));
}

/* A triangle's corner, a point of its edge, or one just inside. */
static Vec3 draw_any_target(RayMaker *maker)
{
    const Scene *scene = &maker->compiled->scene;
    const Instance *instance =
        &scene->instances.items[(size_t)(draw(maker) * scene->instances.count)];
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    if (geometry->primitives.count == 0) {
        return draw_point(maker);
    }
    size_t id = (size_t)(draw(maker) * geometry->primitives.count);
    PrimitiveVectors p = primitive_read(&geometry->primitives.items[id]);
    Vec3 target = p.a;
    for (int step = (int)(3.0f * draw(maker)); step > 0 && tag_kind(p.tag) == PRIMITIVE_TRIANGLE;
         step--) {
        target = lerp3(target, step == 1 ? p.b : p.c, draw(maker));
    }
    return map_point(instance->to_world, target);
}

static Vec3 draw_target(RayMaker *maker)
{
    for (int i = 0; i < TARGET_TRIES; i++) {
        Vec3 target = draw_any_target(maker);
        if (box_contains(maker->bounds, target)) {
            return target;
        }
    }
    return draw_point(maker);
}

static Ray draw_ray(RayMaker *maker, uint32_t index)
{
    float size = max_component(box_size(maker->bounds));
    Vec3 origin = draw_point(maker);
    Vec3 direction = normalize(draw_vector(maker));
    switch (index % RAY_KINDS) {
    case 1: /* along an axis, at a primitive */
        direction = draw_axis(maker);
        origin = add_scaled(draw_target(maker), direction, -0.3f * size);
        break;
    case 2: /* along cells' edges */
        origin = draw_cell_corner(maker);
        direction = draw_axis(maker);
        break;
    case 3: /* within cells' faces */
        origin = draw_cell_corner(maker);
        direction = normalize(mul(direction, sub(broadcast(1.0f), abs3(draw_axis(maker)))));
        break;
    case 4: /* from nearby, at a primitive */
        origin = add_scaled(draw_target(maker), direction, -size * draw(maker));
        break;
    case 5: /* from up to a million sizes away */
        origin = draw_target(maker);
        origin = add_scaled(origin, direction, -size * powf(10.0f, 6.0f * draw(maker)));
        break;
    case 6: /* through cells' corners */
        origin = draw_cell_corner(maker);
        direction = normalize(vec3(copysignf(1, direction.x), copysignf(1, direction.y), 1.0f));
        break;
    default:
        break;
    }
    return (Ray){.origin = origin, .direction = direction, .t_max = 2.0f * size * draw(maker)};
}

Ray *draw_grid_rays(const Compiled *compiled, Box focus, uint32_t count)
{
    RayMaker maker = {compiled, focus, 0};
    Ray *rays = allocate(count, sizeof *rays);
    for (uint32_t i = 0; i < count; i++) {
        rays[i] = draw_ray(&maker, i);
    }
    return rays;
}
