/* The grid must find what brute force finds. Brute force here is the same device with every grid
 * replaced by one leaf that lists everything, so the answers must be equal to the bit. Some of the
 * rays are also held against a test in doubles that shares no code with the kernels. */
#include <criterion/criterion.h>

#include "kernels/grid/trace.h"
#include "src/base/memory.h"
#include "tests/support/chi_square.h"
#include "tests/support/compiled.h"
#include "tests/support/exact_hit.h"
#include "tests/support/tracing.h"

enum { RAYS = 6000, RAY_KINDS = 7, RAYS_IN_DOUBLES = 420 };

#define PRELUDE                                                                      \
    "environment { }\n"                                                              \
    "fn point(i, k) = 2 * [random(i, k, 1), random(i, k, 2), random(i, k, 3)] - 1\n" \
    "fn soup(triangles) = mesh {\n"                                                  \
    "    positions = flatten(triangles)\n"                                           \
    "    faces = [3 * i + [0, 1, 2] for i in range(len(triangles))]\n"               \
    "}\n"                                                                            \
    "fn shard(i, size) = [point(i, 0) + size * point(i, k) for k in [1, 2, 3]]\n"

static Grid one_leaf(Device *device, Grid grid, const uint32_t *members, uint32_t count)
{
    if (count == 0) {
        return grid;
    }
    uint32_t *list = allocate(count + 1, sizeof *list);
    list[0] = count;
    memcpy(list + 1, members, count * sizeof *list);
    Cell cell = {0, (uint32_t)CELL_LONG_LIST << CELL_COUNT_SHIFT};
    grid.cells = device_upload(device, &cell, sizeof cell);
    grid.lists = device_upload(device, list, (count + 1) * sizeof *list);
    grid.top_shift = LATTICE_BITS;
    release(list);
    return grid;
}

static const Geometry *casings_in_one_leaf(const Compiled *compiled, const Primitive *primitives)
{
    uint32_t count = (uint32_t)compiled->scene.instances.count;
    uint32_t *members = allocate(count, sizeof *members);
    for (uint32_t i = 1; i < count; i++) {
        members[i - 1] = i;
    }
    Geometry obbs = {.primitives = primitives};
    obbs.grid = one_leaf(compiled->device, compiled->resident.obbs.grid, members, count - 1);
    release(members);
    return device_upload(compiled->device, &obbs, sizeof obbs);
}

/* Every ray starts inside all of these, and so visits every instance. */
static const Geometry *endless_casings(const Compiled *compiled)
{
    size_t bytes = compiled->scene.instances.count * sizeof(Primitive);
    Primitive *zeros = device_allocate(compiled->device, bytes);
    device_zero(compiled->device, zeros, bytes);
    return casings_in_one_leaf(compiled, zeros);
}

static SceneView brute_force_view(const Compiled *compiled)
{
    const Scene *scene = &compiled->scene;
    SceneView view = compiled->resident.view;
    Geometry *geometries = allocate(scene->geometries.count, sizeof *geometries);
    for (size_t i = 0; i < scene->geometries.count; i++) {
        const BakedGeometry *baked = scene->geometries.items[i];
        geometries[i] = compiled->resident.geometries.items[i].geometry;
        geometries[i].grid = one_leaf(compiled->device, geometries[i].grid, baked->gridded.items,
                                      (uint32_t)baked->gridded.count);
    }
    view.world = geometries[0];
    view.geometries =
        device_upload(compiled->device, geometries, scene->geometries.count * sizeof *geometries);
    if (view.obbs) {
        view.obbs = casings_in_one_leaf(compiled, compiled->resident.obbs.primitives);
    }
    release(geometries);
    return view;
}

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

/* A corner of the cells of some level. */
static Vec3 draw_cell_corner(RayMaker *maker)
{
    const DeviceScene *resident = &maker->compiled->resident;
    const Grid *grid = resident->view.obbs ? &resident->obbs.grid : &resident->view.world.grid;
    float side =
        ldexpf(LATTICE_UNIT, (int)grid->top_shift - (int)(6.0f * draw(maker))) / grid->scale;
    Vec3 cells = scale(sub(draw_point(maker), grid->corner), 1.0f / side);
    return add_scaled(grid->corner, vec3(roundf(cells.x), roundf(cells.y), roundf(cells.z)), side);
}

/* A triangle's corner, a point of its edge, or one just inside. */
static Vec3 draw_target(RayMaker *maker)
{
    const Scene *scene = &maker->compiled->scene;
    const Instance *instance =
        &scene->instances.items[(size_t)(draw(maker) * scene->instances.count)];
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    if (geometry->gridded.count == 0) {
        return draw_point(maker);
    }
    uint32_t id = geometry->gridded.items[(size_t)(draw(maker) * geometry->gridded.count)];
    PrimitiveVectors p = primitive_read(&geometry->primitives.items[id]);
    Vec3 target = p.a;
    for (int step = (int)(3.0f * draw(maker)); step > 0 && tag_kind(p.tag) == PRIMITIVE_TRIANGLE;
         step--) {
        target = lerp3(target, step == 1 ? p.b : p.c, draw(maker));
    }
    return map_point(instance->to_world, target);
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

static Ray *draw_rays(RayMaker *maker)
{
    const Scene *scene = &maker->compiled->scene;
    maker->bounds = scene->geometries.items[0]->grid_bounds;
    for (size_t i = 1; i < scene->instance_bounds.count; i++) {
        maker->bounds = box_union(maker->bounds, scene->instance_bounds.items[i]);
    }
    Ray *rays = allocate(RAYS, sizeof *rays);
    for (uint32_t i = 0; i < RAYS; i++) {
        rays[i] = draw_ray(maker, i);
    }
    return rays;
}

static void expect_same_hit(Hit found, Hit wanted, uint32_t ray)
{
    bool is_same = found.primitive == wanted.primitive && found.instance == wanted.instance &&
                   found.t == wanted.t;
    /* Instances are met in another order, which can decide between two at one distance. */
    bool is_tie = found.instance != wanted.instance && wanted.primitive != NONE &&
                  fabsf(found.t - wanted.t) <= 2.0f * ULP * wanted.t;
    cr_assert(is_same || is_tie, "ray %u: %u of instance %u at %.9g, not %u of %u at %.9g", ray,
              found.primitive, found.instance, (double)found.t, wanted.primitive, wanted.instance,
              (double)wanted.t);
}

static void expect_within_exact(const RayMaker *maker, Ray ray, Hit found, uint32_t index)
{
    double doubt = 2e-6 * (double)(box_reach(maker->bounds) + length(ray.origin));
    HitRange range = exact_hit(&maker->compiled->scene, ray, doubt);
    double t = (double)found.t;
    cr_assert(t >= range.earliest && t <= range.latest, "ray %u: %.9g is not within %.9g to %.9g",
              index, t, range.earliest, range.latest);
}

/* Without casings a ray starts elsewhere and rounds otherwise, so only the rays that are aimed at
 * no edge are sure to meet the same primitive. */
static void expect_casings_to_hide_nothing(const Compiled *compiled, SceneView view,
                                           const Ray *rays, const Hit *found)
{
    view.obbs = endless_casings(compiled);
    view.instances = device_upload(compiled->device, compiled->scene.instances.items,
                                   compiled->scene.instances.count * sizeof(Instance));
    Hit *wanted = trace_nearest(compiled->device, &view, rays, RAYS);
    for (uint32_t i = 0; i < RAYS; i += RAY_KINDS) {
        cr_assert_eq(found[i].instance, wanted[i].instance, "ray %u", i);
        cr_assert_eq(found[i].primitive, wanted[i].primitive, "ray %u", i);
    }
    release(wanted);
}

/* The CPU's passes have a traversal of their own, which must find what the plain one does. */
static void expect_as_plain_traversal(const char *text, const Ray *rays)
{
    Compiled compiled;
    compile_on_cpu(&compiled, text);
    const SceneView *view = &compiled.resident.view;
    Hit *found = trace_nearest(compiled.device, view, rays, RAYS);
    for (uint32_t i = 0; i < RAYS; i++) {
        Ray ray = {rays[i].origin, rays[i].direction, INFINITY, 0, 0};
        Hit wanted = trace_ray(view, ray, FIND_NEAREST, view->features);
        expect_same_hit(found[i], wanted, i);
        cr_assert(found[i].uv.x == wanted.uv.x && found[i].uv.y == wanted.uv.y, "ray %u", i);
    }
    release(found);
    compiled_free(&compiled);
}

static void check_scene(const char *text)
{
    Compiled compiled;
    compile_on_test_device(&compiled, text);
    RayMaker maker = {.compiled = &compiled};
    Ray *rays = draw_rays(&maker);
    SceneView brute_force = brute_force_view(&compiled);
    Hit *found = trace_nearest(compiled.device, &compiled.resident.view, rays, RAYS);
    Hit *wanted = trace_nearest(compiled.device, &brute_force, rays, RAYS);
    bool *blocked = trace_blocked(compiled.device, &compiled.resident.view, rays, RAYS);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        expect_same_hit(found[i], wanted[i], i);
        cr_assert_eq(blocked[i], wanted[i].t <= rays[i].t_max, "shadow ray %u", i);
        if (i < RAYS_IN_DOUBLES) {
            expect_within_exact(&maker, rays[i], found[i], i);
        }
        hits += found[i].primitive != NONE;
    }
    cr_assert(hits > RAYS / 20 && hits < RAYS, "%u hits prove little", hits);
    expect_as_plain_traversal(text, rays);
    if (brute_force.obbs) {
        expect_casings_to_hide_nothing(&compiled, brute_force, rays, found);
    }
    release(rays);
    release(found);
    release(wanted);
    release(blocked);
    compiled_free(&compiled);
}

Test(grid, a_soup_of_every_size)
{
    check_scene(PRELUDE "soup([shard(i, pow(10, -3 * random(i)) / 2) for i in range(2000)])");
}

Test(grid, slivers)
{
    check_scene(PRELUDE "fn sliver(i) = [point(i, 0), point(i, 1),\n"
                        "    point(i, 1) + pow(10, -1 - 4 * random(i)) * point(i, 2)]\n"
                        "soup([sliver(i) for i in range(500)])");
}

Test(grid, a_thousand_triangles_on_one_vertex)
{
    check_scene(PRELUDE "fn rim(i) = [cos(i * pi / 500), 0.3 * sin(i / 9), sin(i * pi / 500)]\n"
                        "soup([[[0.1, 0.2, 0], rim(i), rim(i + 1)] for i in range(1000)])");
}

Test(grid, a_flat_scene)
{
    check_scene(PRELUDE "fn tile(i) = [[p.x, 0, p.z] + [i % 20, 0, floor(i / 20)]\n"
                        "              for p in [point(i, k) / 2 for k in range(3)]]\n"
                        "soup([tile(i) for i in range(400)])");
}

Test(grid, boxes_in_rows)
{
    check_scene(PRELUDE "for (i in range(125)) {\n"
                        "    let corner = [i % 5, floor(i / 5) % 5, floor(i / 25)]\n"
                        "    box { min = corner; max = corner + 0.5 }\n"
                        "}");
}

Test(grid, fine_detail_in_a_large_room)
{
    check_scene(PRELUDE
                "soup([shard(i, 0.1) for i in range(200)])\n"
                "instance { of = soup([shard(i, 0.1) for i in range(200, 2000)]); scale = 0.004 }");
}

Test(grid, spheres_among_triangles)
{
    check_scene(PRELUDE
                "soup([shard(i, 0.1) for i in range(300)])\n"
                "for (i in range(500)) {\n"
                "    sphere { center = point(i, 9); radius = 0.3 * pow(10, -2 * random(i)) }\n"
                "}");
}

Test(grid, overlapping_and_mirrored_instances)
{
    check_scene(
        PRELUDE
        "let thing = group { soup([shard(i, 0.3) for i in range(100)]); sphere { radius = 0.2 } }\n"
        "soup([shard(i, 0.1) for i in range(200, 300)])\n"
        "for (i in range(50)) {\n"
        "    instance {\n"
        "        of = thing; rotate = 180 * point(i, 5); translate = point(i, 6)\n"
        "        scale = [i % 2 == 0 ? -0.4 : 0.3, 0.1 + random(i), 0.5]\n"
        "    }\n"
        "}");
}

/* Two heaps and some strays take turns, so that each crowd's numbers lie among the others'. */
Test(grid, crowds_of_instances_hide_nothing)
{
    Compiled compiled;
    compile_on_test_device(
        &compiled,
        PRELUDE "let thing = soup(concat([shard(i, 0.02) for i in range(100)], [shard(0, 0.3)]))\n"
                "for (i in range(300)) {\n"
                "    let place = i % 3 == 0 ? point(i, 6) : 0.3 * (i % 3) + 0.01 * point(i, 6)\n"
                "    instance { of = thing; rotate = 180 * point(i, 5); translate = place }\n"
                "}");
    const SceneView *view = &compiled.resident.view;
    Instance instances[301];
    cr_assert_eq(compiled.scene.instances.count, COUNT_OF(instances));
    device_copy(compiled.device, instances, view->instances, sizeof instances);
    int crowded = 0;
    for (size_t i = 0; i < COUNT_OF(instances); i++) {
        crowded += instances[i].overlap_step != 0;
    }
    cr_assert(crowded >= 200 && crowded < 300, "%d are in crowds", crowded);

    RayMaker maker = {.compiled = &compiled};
    Ray *rays = draw_rays(&maker);
    Hit *found = trace_nearest(compiled.device, view, rays, RAYS);
    expect_casings_to_hide_nothing(&compiled, *view, rays, found);
    for (uint32_t i = 0; i < RAYS_IN_DOUBLES; i++) {
        expect_within_exact(&maker, rays[i], found[i], i);
    }
    release(rays);
    release(found);
    compiled_free(&compiled);
}

Test(grid, any_scale_and_any_place)
{
    const char *placings[] = {"scale = 1e-4", "scale = 1e4", "translate = [3000, -500, 70]"};
    for (size_t i = 0; i < COUNT_OF(placings); i++) {
        char *text = format_text("%s group { %s; soup([shard(i, 0.1) for i in range(600)]) }",
                                 PRELUDE, placings[i]);
        check_scene(text);
        release(text);
    }
}
