#include "src/render/grid/geometry_grids.h"

#include "src/render/grid/loose_boxes.h"
#include "src/render/grid/obb.h"
#include "src/render/grid/partition/bundles.h"
#include "src/render/grid/partition/duplicates.h"
#include "src/render/grid/partition/families.h"
#include "src/render/grid/plane_tree.h"
#include "src/render/grid/swept.h"

typedef struct {
    Items items;
    const Primitive *on_device;
    const PrimitiveRun *runs;
    const uint8_t *run_uses;
    /* A search has two levels, so only the world can spend one on bundles. */
    bool is_world;
    GridPlans bundle_plans;
    ARRAY(Primitive) bundle_obbs;
    ARRAY(uint32_t *) bundle_ids; /* the members of each grid of bundles */
} Planner;

static ItemKey key_of_primitive(const void *source, uint32_t id)
{
    const Planner *planner = source;
    PrimitiveVectors p = primitive_read(&planner->items.shapes[id]);
    uint32_t run = tag_surface(p.tag);
    uint32_t rank = planner->runs[run].is_mirrored | (planner->run_uses[run] & USED_AS_BOUNDARY);
    return (ItemKey){{vec4(p.a, 0.0f), vec4(p.b, 0.0f), vec4(p.c, 0.0f)},
                     tag_kind(p.tag) << 2 | rank};
}

static bool primitive_hides_copies(const void *source, uint32_t id)
{
    const Planner *planner = source;
    return hides_copies(planner->run_uses[tag_surface(primitive_tag(&planner->items.shapes[id]))]);
}

/* Either the planes, or all the other primitives. The caller releases the ids. */
static Members list_primitives(const BakedGeometry *baked, bool wants_planes)
{
    size_t most = wants_planes ? baked->runs.count : baked->primitives.count;
    Members members = {reallocate(NULL, most, sizeof(uint32_t)), 0};
    for (size_t i = 0; i < baked->runs.count; i++) {
        const PrimitiveRun *run = &baked->runs.items[i];
        uint32_t count = is_plane_run(baked, run) == wants_planes ? run->primitive_count : 0;
        for (uint32_t j = 0; j < count; j++) {
            members.ids[members.count++] = run->first_primitive + j;
        }
    }
    return members;
}

static uint32_t count_curved(const BakedGeometry *baked, Members members)
{
    uint32_t count = 0;
    for (uint32_t i = 0; baked->has_curved && i < members.count; i++) {
        uint32_t tag = primitive_tag(&baked->primitives.items[members.ids[i]]);
        count += tag_kind(tag) != PRIMITIVE_TRIANGLE;
    }
    return count;
}

static Members bounded_loose(const Clustering *clustering)
{
    return (Members){clustering->loose.items, (uint32_t)clustering->loose.count};
}

static void add_loose(Device *device, const BakedGeometry *baked, const Clustering *clustering,
                      GeometryGrids *grids)
{
    Members planes = list_primitives(baked, true);
    for (uint32_t i = 0; i < planes.count; i++) {
        array_push(&grids->loose, planes.ids[i]);
    }
    for (size_t i = 0; i < clustering->loose.count; i++) {
        array_push(&grids->loose, clustering->loose.items[i]);
    }
    grids->loose_boxes =
        build_loose_boxes(device, baked->primitives.items, bounded_loose(clustering), planes.count);
    grids->plane_tree = build_plane_tree(device, baked->primitives.items, planes);
    release(planes.ids);
}

static GridPlan plan_bundles(Planner *planner, const Cluster *cluster, const MemberGroups *bundles)
{
    Members members = {allocate(bundles->count, sizeof(uint32_t)), (uint32_t)bundles->count};
    array_push(&planner->bundle_ids, members.ids);
    float margin = OBB_MARGIN * cluster_rounding(cluster);
    for (uint32_t i = 0; i < members.count; i++) {
        GridPlan plan = plan_grid(&planner->items, planner->on_device, cluster, bundles->items[i]);
        plan.grid.bounds = approach_bounds(cluster->bounds);
        plan.grid.next = NONE;
        plan.grid.skip = NONE;
        members.ids[i] = (uint32_t)planner->bundle_plans.count;
        array_push(&planner->bundle_plans, plan);
        array_push(&planner->bundle_obbs, obb_around_frame(&plan.frame, margin));
    }
    Items obbs = {.content = GRID_OF_GRIDS, .shapes = planner->bundle_obbs.items};
    return plan_grid(&obbs, NULL, cluster, members);
}

static void plan_cluster(void *source, const Cluster *cluster, GridPlans *plans)
{
    Planner *planner = source;
    const Items *items = &planner->items;
    MemberGroups groups = {0};
    MemberGroups bundles = {0};
    /* A bundle's own grid fits it better than a family's that is only roughly parallel. */
    Members rest = split_families(items, cluster->members, PARALLEL_FAMILIES, &groups);
    if (planner->is_world) {
        rest = split_bundles(items, rest, &bundles);
    }
    rest = split_families(items, rest, ANY_FAMILIES, &groups);
    array_push(&groups, rest);
    plan_groups(items, planner->on_device, cluster, &groups, plans);
    array_free(&groups);
    if (bundles.count > 0) {
        array_push(plans, plan_bundles(planner, cluster, &bundles));
    }
    array_free(&bundles);
}

/* The bundles' own grids come after all that are threaded on the tree. Gives their OBBs. */
static const Primitive *append_bundles(Device *device, const Planner *planner, GridPlans *plans)
{
    const Primitive *obbs =
        device_upload(device, planner->bundle_obbs.items, array_bytes(&planner->bundle_obbs));
    for (size_t i = 0; i < plans->count; i++) {
        Grid *grid = &plans->items[i].grid;
        if (grid->content == GRID_OF_GRIDS) {
            grid->items = obbs;
            grid->first_child = (uint32_t)plans->count;
        }
    }
    for (size_t i = 0; i < planner->bundle_plans.count; i++) {
        array_push(plans, planner->bundle_plans.items[i]);
    }
    return obbs;
}

static void planner_free(Planner *planner)
{
    for (size_t i = 0; i < planner->bundle_ids.count; i++) {
        release(planner->bundle_ids.items[i]);
    }
    array_free(&planner->bundle_ids);
    array_free(&planner->bundle_plans);
    array_free(&planner->bundle_obbs);
}

GeometryGrids build_geometry_grids(Device *device, const Scene *scene, uint32_t geometry,
                                   const Primitive *primitives, Effort effort)
{
    const BakedGeometry *baked = scene->geometries.items[geometry];
    GeometrySweep sweep = scene->geometry_uses.items[geometry].sweep;
    GeometryGrids grids = {0};
    if (sweep == SWEEP_TO_NEXT) {
        grids.batch =
            build_swept_grids(device, baked, scene->geometries.items[geometry + 1], effort);
    }
    if (sweep != SWEEP_NONE) {
        return grids;
    }
    Planner planner = {
        .items = {.content = GRID_OF_PRIMITIVES, .shapes = baked->primitives.items},
        .on_device = primitives,
        .runs = baked->runs.items,
        .run_uses = scene->run_uses.items + scene->geometry_uses.items[geometry].first_run,
        .is_world = geometry == WORLD_INSTANCE,
    };
    ItemKeys keys = {&planner, key_of_primitive, primitive_hides_copies};
    Members members = drop_duplicates(&keys, list_primitives(baked, false));
    Clustering clustering = find_clusters(&planner.items, members, planner.is_world);
    add_loose(device, baked, &clustering, &grids);
    grids.is_one_cluster = clustering.clusters.count == 1;
    grids.is_flat = count_curved(baked, members) == count_curved(baked, bounded_loose(&clustering));

    GridPlans plans = plan_clusters(&clustering, plan_cluster, &planner);
    const Primitive *obbs = append_bundles(device, &planner, &plans);
    grids.batch = grid_build(device, &plans, (OpenedItems){0}, effort);
    grids.batch.obbs = obbs;

    array_free(&plans);
    clustering_free(&clustering);
    planner_free(&planner);
    release(members.ids);
    return grids;
}

void geometry_grids_release(Device *device, GeometryGrids *grids)
{
    grid_batch_release(device, &grids->batch);
    device_release(device, grids->loose_boxes.boxes);
    device_release(device, grids->plane_tree.nodes);
    array_free(&grids->loose);
}

bool boundaries_are_loose(const Scene *scene, const GeometryGrids *world)
{
    const BakedGeometry *baked = scene->geometries.items[WORLD_INSTANCE];
    const Surface *surfaces =
        scene->surfaces.items + scene->instances.items[WORLD_INSTANCE].first_surface;
    size_t in_grids = 0;
    for (size_t i = 0; i < baked->runs.count; i++) {
        in_grids += surfaces[i].flags & SURFACE_BOUNDARY ? baked->runs.items[i].primitive_count : 0;
    }
    for (size_t i = 0; i < world->loose.count; i++) {
        uint32_t tag = primitive_tag(&baked->primitives.items[world->loose.items[i]]);
        in_grids -= (surfaces[tag_surface(tag)].flags & SURFACE_BOUNDARY) != 0;
    }
    return in_grids == 0;
}
