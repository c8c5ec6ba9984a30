#include "src/render/grid/swept.h"

#include "src/render/grid/swept_obb.h"

/* The shutter is cut into twice as many slices for as long as that leaves the typical OBB no more
 * than this share of its area, and saves more time than it takes. */
#define WORTHWHILE_AREA 0.8

/* To fit an OBB and sort it into a grid, most of which is the host's work. */
#define SECONDS_PER_OBB 1e-6

enum { MOST_SLICES = 64, MOST_SLICED_OBBS = 1 << 22, MOST_SAMPLED_MOVEMENTS = 64 };

/* One set of OBBs, which gets a tree of grids. */
typedef struct {
    Items items;
    const Primitive *on_device;
} ObbSet;

static void plan_cluster(void *source, const Cluster *cluster, GridPlans *plans)
{
    const ObbSet *set = source;
    array_push(plans, plan_grid(&set->items, set->on_device, cluster, cluster->members));
}

static uint32_t moved_link(uint32_t link, size_t first)
{
    return link == NONE ? NONE : link + (uint32_t)first;
}

/* Widens the OBBs as their clusters need, and appends their plans, which point into `ids`. */
static void plan_obbs(Primitive *obbs, const Primitive *on_device, uint32_t count, uint32_t *ids,
                      GridPlans *all)
{
    ObbSet set = {{.content = GRID_OF_INSTANCES, .shapes = obbs}, on_device};
    Members members = {ids, 0};
    for (uint32_t id = 0; id < count; id++) {
        ids[members.count] = id;
        members.count += obb_has_size(obbs[id]);
    }
    Clustering clustering = find_clusters(&set.items, members, false);
    for (size_t i = 0; i < clustering.clusters.count; i++) {
        const Cluster *cluster = &clustering.clusters.items[i];
        for (uint32_t j = 0; j < cluster->members.count; j++) {
            Primitive *obb = &obbs[cluster->members.ids[j]];
            *obb = widened_obb(*obb, OBB_MARGIN * cluster_rounding(cluster));
        }
    }
    GridPlans plans = plan_clusters(&clustering, plan_cluster, &set);
    size_t first = all->count;
    for (size_t i = 0; i < plans.count; i++) {
        Grid *grid = &plans.items[i].grid;
        grid->next = moved_link(grid->next, first);
        grid->skip = moved_link(grid->skip, first);
        array_push(all, plans.items[i]);
    }
    array_free(&plans);
    clustering_free(&clustering);
}

/* Builds a tree of grids for each of several sets of `count` OBBs, and gives their first grids. */
static GridBatch build_obb_sets(Device *device, Primitive *obbs, uint32_t count, uint32_t sets,
                                uint32_t *first_grids, Effort effort)
{
    size_t total = (size_t)count * sets;
    Primitive *on_device = device_allocate(device, total * sizeof *obbs);
    uint32_t *ids = allocate(total, sizeof *ids);
    GridPlans plans = {0};
    for (size_t set = 0; set < sets; set++) {
        size_t first = plans.count;
        plan_obbs(obbs + set * count, on_device ? on_device + set * count : NULL, count,
                  ids + set * count, &plans);
        first_grids[set] = plans.count > first ? (uint32_t)first : NONE;
    }
    device_copy(device, on_device, obbs, total * sizeof *obbs);
    GridBatch batch = grid_build(device, &plans, (OpenedItems){0}, effort);
    batch.obbs = on_device;
    array_free(&plans);
    release(ids);
    return batch;
}

GridBatch build_swept_grids(Device *device, const BakedGeometry *from, const BakedGeometry *to,
                            Effort effort)
{
    size_t count = from->primitives.count;
    Primitive *obbs = allocate(count, sizeof *obbs);
#pragma omp parallel for if (count > 4096)
    for (size_t i = 0; i < count; i++) {
        obbs[i] = obb_swept_by_primitive(primitive_read(&from->primitives.items[i]),
                                         primitive_read(&to->primitives.items[i]));
    }
    uint32_t first_grid = NONE;
    GridBatch batch = build_obb_sets(device, obbs, (uint32_t)count, 1, &first_grid, effort);
    release(obbs);

    /* A ray tests the primitives themselves, so only the build needs the OBBs. */
    device_release(device, batch.obbs);
    batch.obbs = NULL;
    for (size_t i = 0; i < batch.grids.count; i++) {
        batch.grids.items[i].items = NULL;
    }
    return batch;
}

static double mean_area(const Scene *scene, uint32_t movement, uint32_t slices)
{
    double sum = 0;
    for (uint32_t slice = 0; slice < slices; slice++) {
        sum += obb_area(obb_swept_by_movement(scene, movement, slice, slices));
    }
    return sum / slices;
}

/* Of the box around all that moves. */
static double region_area(const Scene *scene)
{
    Box region = box_empty();
    for (uint32_t i = 0; i < scene->motion->first_plane; i++) {
        uint32_t instance = scene->motion->movements.items[i].instance;
        region = box_union(region, scene->instance_bounds.items[instance]);
    }
    return box_is_empty(region) ? 0 : area_of_sides(box_size(region));
}

/* A path enters an OBB in proportion to its area, and a visit takes about as long as a simple path.
 * `seconds_per_area` follows from that. */
static bool gains_by_more_slices(const Scene *scene, uint32_t slices, double seconds_per_area)
{
    uint32_t count = scene->motion->first_plane;
    uint32_t samples = min_word(count, MOST_SAMPLED_MOVEMENTS);
    double ratios = 0;
    double saved_area = 0;
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t movement = count > samples ? hash_word(i + 1) % count : i;
        double area = mean_area(scene, movement, slices);
        /* Something that circles gains nothing until a slice is less than a turn. */
        double finer = fmin(mean_area(scene, movement, 2 * slices),
                            1.5 * mean_area(scene, movement, MOST_SLICES));
        ratios += area > 0 ? finer / area : 1;
        saved_area += area - finer;
    }
    return ratios < WORTHWHILE_AREA * samples &&
           saved_area * seconds_per_area > SECONDS_PER_OBB * slices * samples;
}

static uint32_t count_slices(const Scene *scene, double seconds)
{
    double area = region_area(scene);
    uint32_t slices = 1;
    while (area > 0 && slices < MOST_SLICES &&
           2 * (uint64_t)slices * scene->motion->first_plane <= MOST_SLICED_OBBS &&
           gains_by_more_slices(scene, slices, seconds / area)) {
        slices *= 2;
    }
    return slices;
}

MovementGrids build_movement_grids(Device *device, const Scene *scene, double paths, Effort effort)
{
    uint32_t count = scene->motion->first_plane;
    MovementGrids grids = {.slices =
                               count_slices(scene, paths / device_tuning(device).paths_per_second)};
    size_t total = (size_t)count * grids.slices;
    Primitive *obbs = allocate(total, sizeof *obbs);
#pragma omp parallel for if (total > 4096)
    for (size_t i = 0; i < total; i++) {
        obbs[i] = obb_swept_by_movement(scene, (uint32_t)(i % count), (uint32_t)(i / count),
                                        grids.slices);
    }
    uint32_t first_grids[MOST_SLICES];
    grids.batch = build_obb_sets(device, obbs, count, grids.slices, first_grids, effort);
    grids.grids = device_upload(device, grids.batch.grids.items, array_bytes(&grids.batch.grids));
    grids.first_grids = device_upload(device, first_grids, grids.slices * sizeof *first_grids);
    release(obbs);
    return grids;
}

void movement_grids_release(Device *device, MovementGrids *grids)
{
    grid_batch_release(device, &grids->batch);
    device_release(device, grids->grids);
    device_release(device, grids->first_grids);
}
