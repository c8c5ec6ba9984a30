/* The grids must find what brute force finds on the same device, to the bit, however finely they
 * were built. Some of the rays are also held against a test in doubles that shares no code with
 * them. */
#include <criterion/criterion.h>

#include "kernels/grid/trace.h"
#include "tests/grid/soup.h"
#include "tests/support/brute_force.h"
#include "tests/support/command.h"
#include "tests/support/exact_hit.h"
#include "tests/support/grid_rays.h"
#include "tests/support/tracing.h"

enum { RAYS = 4200, RAYS_FOR_EACH_IN_DOUBLES = 10 };

/* The first makes the finest grids and opens what it can, and the second does the least. A card
 * also takes their levels in opposite orders. */
#define LONG_RENDER "film { size = [1000, 1000]; samples = 10000 }\n"
#define SHORT_RENDER "film { size = [1, 1]; samples = 1 }\n"

#define PRELUDE  \
    SOUP_PRELUDE \
    "fn shard(i, size) = [point(i, 0) + size * point(i, k) for k in [1, 2, 3]]\n"

typedef struct {
    Compiled fine;
    Compiled coarse;
    SceneView brute_force;
} Subject;

static void load_subject(Subject *subject, const char *text)
{
    char *long_render = format_text(LONG_RENDER "%s", text);
    char *short_render = format_text(SHORT_RENDER "%s", text);
    compile_on_test_device(&subject->fine, long_render);
    compile_on_test_device(&subject->coarse, short_render);
    subject->brute_force = brute_force_view(&subject->coarse);
    subject->fine.resident.view.instances_go_first = true;
    release(long_render);
    release(short_render);
}

static void subject_free(Subject *subject)
{
    compiled_free(&subject->fine);
    compiled_free(&subject->coarse);
}

static void expect_same_hit(Hit found, Hit wanted, const char *how, uint32_t ray)
{
    bool is_same = found.primitive == wanted.primitive && found.instance == wanted.instance &&
                   found.t == wanted.t && found.uv.x == wanted.uv.x && found.uv.y == wanted.uv.y;
    cr_assert(is_same || (found.primitive == NONE && wanted.primitive == NONE),
              "%s, ray %u: %u of instance %u at %.9g, not %u of %u at %.9g", how, ray,
              found.primitive, found.instance, (double)found.t, wanted.primitive, wanted.instance,
              (double)wanted.t);
}

static Box bounds_of(const Scene *scene)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < scene->instance_bounds.count; i++) {
        bounds = box_union(bounds, scene->instance_bounds.items[i]);
    }
    return bounds;
}

/* Rounding goes with the size of the focus. Beyond it, things are as large as they are far. */
static void expect_within_exact(const Scene *scene, Box focus, Ray ray, Hit found, uint32_t index)
{
    double t = (double)found.t;
    double reach = (double)(box_reach(focus) + length(ray.origin));
    HitRange range = exact_hit(scene, ray, 2e-6 * reach);
    if (t > 2 * reach && range.latest > 2 * reach) {
        double farthest = isfinite(t) ? t : (double)box_reach(bounds_of(scene));
        range = exact_hit(scene, ray, 2e-6 * (reach + farthest));
    }
    cr_assert(t >= range.earliest && t <= range.latest, "ray %u: %.9g is not within %.9g to %.9g",
              index, t, range.earliest, range.latest);
}

static void expect_hits(const Compiled *compiled, const Ray *rays, uint32_t count,
                        const Hit *wanted, const char *how)
{
    const SceneView *view = &compiled->resident.view;
    Hit *found = trace_nearest(compiled->device, view, rays, count);
    bool *blocked = trace_blocked(compiled->device, view, rays, count);
    for (uint32_t i = 0; i < count; i++) {
        expect_same_hit(found[i], wanted[i], how, i);
        cr_assert_eq(blocked[i], wanted[i].t <= rays[i].t_max, "%s, shadow ray %u", how, i);
    }
    release(found);
    release(blocked);
}

/* The passes have traversals of their own, which must find what the plain one does. That one runs
 * here on the host, so it can only be held against the CPU's. */
static void expect_plain_hits(const Compiled *compiled, const Ray *rays, uint32_t count,
                              const Hit *wanted)
{
    const SceneView *view = &compiled->resident.view;
    for (uint32_t i = 0; strcmp(test_device(), "cpu") == 0 && i < count; i++) {
        Ray ray = {rays[i].origin, rays[i].direction, INFINITY, 0, 0};
        Hit found = trace_ray(view, ray, FIND_NEAREST, view->trace_features);
        expect_same_hit(found, wanted[i], "plain traversal", i);
    }
}

static void check_rays(const Subject *subject, Box focus, uint32_t count)
{
    Ray *rays = draw_grid_rays(&subject->fine, focus, count);
    Hit *wanted = trace_nearest(subject->coarse.device, &subject->brute_force, rays, count);
    expect_hits(&subject->fine, rays, count, wanted, "fine grids");
    expect_hits(&subject->coarse, rays, count, wanted, "coarse grids");
    expect_plain_hits(&subject->fine, rays, count, wanted);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i < count / RAYS_FOR_EACH_IN_DOUBLES) {
            expect_within_exact(&subject->fine.scene, focus, rays[i], wanted[i], i);
        }
        hits += wanted[i].primitive != NONE;
    }
    cr_assert(hits > count / 20 && hits < count, "%u hits prove little", hits);
    release(rays);
    release(wanted);
}

/* What the fine grids of a scene are like. */
typedef struct {
    uint32_t grids[GRID_OF_GRIDS + 1]; /* by content */
    uint32_t turned;
    uint32_t bounding_nodes;
    uint32_t longest_list;
    size_t instances;
} Structure;

static Structure structure_of(const Compiled *compiled)
{
    const SceneGrids *grids = &compiled->resident.grids;
    Structure structure = {.longest_list = grids->sizes.longest_list,
                           .instances = compiled->scene.instances.count - 1};
    for (size_t i = 0; i < grids->table.count; i++) {
        const Grid *grid = &grids->table.items[i];
        structure.grids[grid->content] += grid->cells != NULL;
        structure.turned += grid->cells && grid->to_lattice.x.x != grid->to_lattice.z.z;
        structure.bounding_nodes += !grid->cells && grid->next != NONE;
    }
    return structure;
}

static Structure check_scene(const char *text)
{
    Subject subject;
    load_subject(&subject, text);
    check_rays(&subject, bounds_of(&subject.fine.scene), RAYS);
    cr_assert_eq(subject.coarse.resident.grids.opened_instances, 0);
    Structure structure = structure_of(&subject.fine);
    subject_free(&subject);
    return structure;
}

/* For a scene that has things of each size from 1e-6 to 1e9, as far from the origin as they are
 * large. */
static Structure check_every_scale(const char *text)
{
    Subject subject;
    load_subject(&subject, text);
    for (int power = -6; power <= 9; power++) {
        Vec3 reach = broadcast(1.5f * powf(10.0f, (float)power));
        check_rays(&subject, box_between(negate(reach), reach), RAYS / 10);
    }
    Structure structure = structure_of(&subject.fine);
    subject_free(&subject);
    return structure;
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

Test(grid, a_few_large_surfaces_are_loose)
{
    Subject subject;
    load_subject(&subject,
                 PRELUDE "soup([shard(i, 0.1) for i in range(300)])\n"
                         "box { min = [-900, -2, -900]; max = [900, 3, 40] }\n"
                         "sphere { center = [0, 0, 700]; radius = 650 }\n"
                         "quad { scale = 500; rotate = [5, 9, 40]; translate = [0, 0, -600] }");
    const LooseBoxes *loose = &subject.fine.resident.view.loose_boxes;
    cr_assert_eq(subject.fine.resident.view.loose_count - loose->first, 12 + 1 + 2);
    cr_assert_eq(loose->box_count, 6 + 1 + 2);
    check_rays(&subject, box_between(broadcast(-4.0f), broadcast(4.0f)), RAYS);
    check_rays(&subject, bounds_of(&subject.fine.scene), RAYS);
    subject_free(&subject);
}

#define THING "let thing = soup(concat([shard(i, 0.02) for i in range(60)], [shard(0, 0.3)]))\n"

/* Two heaps and some strays take turns, so that each heap's numbers lie among the others'. Its
 * lists of OBBs are long in the coarse grids, and the fine ones open it. */
Test(grid, heaps_of_instances)
{
    Structure structure = check_scene(
        PRELUDE THING
        "for (i in range(300)) {\n"
        "    let place = i % 3 == 0 ? 9 * point(i, 6) : 3 * (i % 3) + 0.01 * point(i, 6)\n"
        "    instance { of = thing; rotate = 180 * point(i, 5); translate = place }\n"
        "}");
    cr_assert_eq(structure.grids[GRID_OF_OPENED], 1);
    cr_assert_eq(structure.grids[GRID_OF_INSTANCES], 1);
}

Test(grid, opened_instances_of_any_size_and_shear)
{
    Structure structure = check_scene(
        PRELUDE
        "let thing = group { soup([shard(i, 0.2) for i in range(40)]); sphere { radius = 0.1 } }\n"
        "for (i in range(200)) {\n"
        "    group {\n"
        "        scale = pow(10, -2 * random(i)) * [i % 2 == 0 ? -1 : 1, 0.3, 2]; translate = 50 + "
        "point(i, 6) / 5\n"
        "        instance { of = thing; rotate = 180 * point(i, 5) }\n"
        "    }\n"
        "}");
    cr_assert_eq(structure.grids[GRID_OF_OPENED], 1);
}

Test(grid, the_boughs_of_a_tree_are_merged)
{
    Structure structure = check_scene(
        PRELUDE THING "let tree = group { for (i in range(80)) { instance { of = thing; rotate = "
                      "180 * point(i, 5) } } }\n"
                      "for (i in range(3)) { instance { of = tree; translate = [4 * i, 0, 0] } }");
    cr_assert_eq(structure.instances, 3);
}

Test(grid, every_scale_in_one_mesh)
{
    Structure structure = check_every_scale(
        PRELUDE
        "soup([[p * pow(10, i % 16 - 6) for p in shard(i, 0.1)] for i in range(16 * 200)])");
    cr_assert_geq(structure.grids[GRID_OF_PRIMITIVES], 4);
    cr_assert_lt(structure.longest_list, 100);
}

Test(grid, every_scale_among_instances)
{
    Structure structure =
        check_every_scale(PRELUDE "let thing = soup([shard(i, 0.7) for i in range(8)])\n"
                                  "for (i in range(16 * 60)) {\n"
                                  "    let size = pow(10, i % 16 - 6)\n"
                                  "    instance { of = thing; scale = size / 8; rotate = 180 * "
                                  "point(i, 5); translate = size * point(i, 6) }\n"
                                  "}");
    cr_assert_geq(structure.grids[GRID_OF_INSTANCES], 4);
    cr_assert_lt(structure.longest_list, 100);
}

Test(grid, every_scale_within_an_instance)
{
    Structure structure = check_every_scale(
        PRELUDE "let all = soup([[p * pow(10, i % 16 - 6) for p in shard(i, 0.1)] for i in "
                "range(16 * 140)])\n"
                "for (i in range(2)) { instance { of = all; rotate = 180 * point(i, 5) } }");
    cr_assert_eq(structure.instances, 2);
    cr_assert_geq(structure.grids[GRID_OF_PRIMITIVES], 4);
}

Test(grid, many_dense_clusters_far_apart)
{
    Structure structure = check_scene(
        PRELUDE
        "soup([[p / 3 + 3e5 * point(i % 20, 7) for p in shard(i, 1)] for i in range(20 * 300)])\n"
        "soup([[3e5 * p for p in shard(i, 0.2)] for i in range(100)])");
    cr_assert_geq(structure.grids[GRID_OF_PRIMITIVES], 15);
    cr_assert_gt(structure.bounding_nodes, 0);
}

#define ROD "fn rod(i, p, way) = [p - way, p + way, p + way + 0.004 * point(i, 8)]\n"

Test(grid, families_of_slivers_get_turned_grids)
{
    Structure structure = check_scene(
        PRELUDE ROD "let ways = [[3, 1, 2], [-1, 3, 0.5]]\n"
                    "soup([rod(i, point(i, 0) / 3, ways[i % 2]) for i in range(3000)])\n"
                    "soup([shard(i, 0.1) for i in range(300)])");
    cr_assert_eq(structure.turned, 2);
    cr_assert_eq(structure.grids[GRID_OF_PRIMITIVES], 3);
}

Test(grid, a_stack_of_sheets_gets_a_flattened_grid)
{
    Structure structure = check_scene(PRELUDE "group {\n"
                                              "    rotate = [25, 30, 10]\n"
                                              "    for (i in range(400)) { quad { corner = [0, i * "
                                              "1e-4, 0]; u = [1, 0, 0]; v = [0, 0, 1] } }\n"
                                              "}");
    cr_assert_eq(structure.turned, 1);
}

Test(grid, bundles_of_slivers_get_grids_of_their_own)
{
    Structure structure =
        check_scene(PRELUDE ROD "fn bundle(b) = [rod(i, point(b, 0) + 0.004 * point(i, 9), 8 * "
                                "point(b, 1)) for i in range(32)]\n"
                                "soup(flatten([bundle(b) for b in range(100)]))\n"
                                "soup([shard(i, 1) for i in range(30)])");
    cr_assert_eq(structure.grids[GRID_OF_GRIDS], 1);
    cr_assert_geq(structure.turned, 90);
}

Test(grid, hundreds_of_planes)
{
    check_scene(PRELUDE
                "soup([shard(i, 0.1) for i in range(50)])\n"
                "for (i in range(300)) {\n"
                "    let tilt = i % 2 == 0 ? 0.2 * point(i, 1) : [0, 0, 0]\n"
                "    plane { point = point(i, 0) - [0, 1.5, 0]; normal = [0, 1, 0] + tilt }\n"
                "}");
}

Test(grid, copies_are_listed_once)
{
    Structure structure = check_scene(PRELUDE "soup([shard(i % 50, 0.3) for i in range(5000)])");
    cr_assert_lt(structure.longest_list, 50);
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
