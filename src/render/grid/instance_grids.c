#include "src/render/grid/instance_grids.h"

#include "src/base/log.h"
#include "src/render/grid/obb.h"
#include "src/render/grid/partition/duplicates.h"
#include "src/render/grid/partition/families.h"

/* On a CPU, in ordinary tests. A finer grid saves that much more. */
#define COST_OF_OPENED_TEST 6

typedef struct {
    const InstancedScene *instanced;
    Items obbs; /* by instance */
    const Primitive *obbs_on_device;
    Opening opening;
    Items opened;
    ARRAY(uint32_t *) member_arrays; /* that the plans point into */
} Planner;

static ItemKey key_of_instance(const void *source, uint32_t id)
{
    const Instance *instance = &((const Scene *)source)->instances.items[id];
    return (ItemKey){instance->to_world, instance->geometry};
}

static bool instance_hides_copies(const void *source, uint32_t id)
{
    const Scene *scene = source;
    return scene->geometry_uses.items[scene->instances.items[id].geometry].hides_copies;
}

/* Those that move have grids of their own; see swept.h. */
static Members list_instances(const Scene *scene)
{
    Members members = {allocate(scene->instances.count, sizeof(uint32_t)), 0};
    for (uint32_t i = WORLD_INSTANCE + 1; i < scene->instances.count; i++) {
        members.ids[members.count] = i;
        members.count += scene->instances.items[i].movement == NONE;
    }
    return drop_duplicates(&(ItemKeys){scene, key_of_instance, instance_hides_copies}, members);
}

static void fit_obbs(const Scene *scene, Members members, float margin, Primitive *obbs)
{
    for (uint32_t i = 0; i < members.count; i++) {
        const Instance *instance = &scene->instances.items[members.ids[i]];
        Box own_bounds = scene->geometries.items[instance->geometry]->bounds;
        obbs[members.ids[i]] = obb_around_instance(instance->to_world, own_bounds, margin);
    }
}

static Members new_members(Planner *planner, size_t capacity)
{
    Members members = {reallocate(NULL, capacity, sizeof(uint32_t)), 0};
    array_push(&planner->member_arrays, members.ids);
    return members;
}

static Members select_instances(Planner *planner, Members all, bool are_opened)
{
    Members selected = new_members(planner, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        if (is_opened(&planner->opening, all.ids[i]) == are_opened) {
            selected.ids[selected.count++] = all.ids[i];
        }
    }
    return selected;
}

static Members list_opened_primitives(Planner *planner, Members instances)
{
    const Scene *scene = planner->instanced->scene;
    size_t count = 0;
    for (uint32_t i = 0; i < instances.count; i++) {
        count += instance_primitive_count(scene, instances.ids[i]);
    }
    Members members = new_members(planner, count);
    for (uint32_t i = 0; i < instances.count; i++) {
        uint32_t first = instances.ids[i] << planner->opening.primitive_bits;
        uint32_t end = first + instance_primitive_count(scene, instances.ids[i]);
        for (uint32_t id = first; id < end; id++) {
            members.ids[members.count++] = id;
        }
    }
    return members;
}

static GridPlan plan_opened(Planner *planner, const Cluster *cluster, Members instances)
{
    GridPlan plan = {.grid = {.content = GRID_OF_OPENED},
                     .members = list_opened_primitives(planner, instances)};
    plan.frame = choose_frame(&planner->opened, plan.members, cluster->bounds);
    fit_frame(&plan.frame, &planner->obbs, instances);
    for (uint32_t i = 0; i < instances.count; i++) {
        float error = opened_error(planner->instanced->scene, instances.ids[i], cluster);
        plan.error = maxf(error, plan.error);
    }
    return plan;
}

static void plan_cluster(void *source, const Cluster *cluster, GridPlans *plans)
{
    Planner *planner = source;
    Members opened = select_instances(planner, cluster->members, true);
    if (opened.count > 0) {
        array_push(plans, plan_opened(planner, cluster, opened));
    }
    Members closed = select_instances(planner, cluster->members, false);
    MemberGroups groups = {0};
    Members rest = split_families(&planner->obbs, closed, ANY_FAMILIES, &groups);
    array_push(&groups, rest);
    plan_groups(&planner->obbs, planner->obbs_on_device, cluster, &groups, plans);
    array_free(&groups);
}

/* Builds the grids again, with the opened instances. */
static GridBatch build_with_opened(Device *device, Planner *planner, const Clustering *clustering)
{
    const InstancedScene *instanced = planner->instanced;
    const Scene *scene = instanced->scene;
    size_t count = scene->geometries.count;
    const Primitive **on_host = allocate(count, sizeof(void *));
    const Primitive **on_device = allocate(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        on_host[i] = scene->geometries.items[i]->primitives.items;
        on_device[i] = instanced->geometries[i].primitives;
    }
    uint32_t bits = planner->opening.primitive_bits;
    planner->opened = (Items){GRID_OF_OPENED, NULL, {scene->instances.items, on_host, bits}};
    OpenedItems opened = {instanced->instances,
                          device_upload(device, on_device, count * sizeof(void *)), bits};
    GridPlans plans = plan_clusters(clustering, plan_cluster, planner);
    Effort effort = instanced->effort;
    effort.paths *= COST_OF_OPENED_TEST;
    effort.bytes = planner->opening.bytes;
    GridBatch batch = grid_build(device, &plans, opened, effort);
    device_release(device, opened.primitives);
    array_free(&plans);
    release(on_host);
    release(on_device);
    return batch;
}

static InstanceGrids build_clusters(Device *device, Planner *planner, const Clustering *clustering)
{
    GridPlans plans = plan_clusters(clustering, plan_cluster, planner);
    InstanceGrids grids = {
        .batch = grid_build(device, &plans, (OpenedItems){0}, planner->instanced->effort)};
    planner->opening = choose_opened(device, planner->instanced, clustering, &plans, &grids.batch);
    array_free(&plans);
    if (planner->opening.instance_count > 0) {
        log_verbose("opening %u instances that overlap", planner->opening.instance_count);
        grid_batch_release(device, &grids.batch);
        grids.batch = build_with_opened(device, planner, clustering);
        grids.opened_instances = planner->opening.instance_count;
        grids.opened_primitive_bits = planner->opening.primitive_bits;
    }
    grids.batch.obbs = planner->obbs_on_device;
    return grids;
}

InstanceGrids build_instance_grids(Device *device, const InstancedScene *instanced)
{
    const Scene *scene = instanced->scene;
    Primitive *obbs = allocate(scene->instances.count, sizeof *obbs);
    Planner planner = {.instanced = instanced,
                       .obbs = {.content = GRID_OF_INSTANCES, .shapes = obbs}};
    Members members = list_instances(scene);
    fit_obbs(scene, members, 0.0f, obbs);
    Clustering clustering = find_clusters(&planner.obbs, members, false);
    for (size_t i = 0; i < clustering.clusters.count; i++) {
        const Cluster *cluster = &clustering.clusters.items[i];
        fit_obbs(scene, cluster->members, OBB_MARGIN * cluster_rounding(cluster), obbs);
    }
    planner.obbs_on_device = device_upload(device, obbs, scene->instances.count * sizeof *obbs);
    InstanceGrids grids = build_clusters(device, &planner, &clustering);

    for (size_t i = 0; i < planner.member_arrays.count; i++) {
        release(planner.member_arrays.items[i]);
    }
    array_free(&planner.member_arrays);
    release(planner.opening.is_opened);
    clustering_free(&clustering);
    release(members.ids);
    release(obbs);
    return grids;
}
