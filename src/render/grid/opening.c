#include "src/render/grid/opening.h"

enum {
    /* With less overlap, visiting the instances is as quick as the dearer tests of opened ones. */
    LEAST_OVERLAP = 12,
    MOST_OPENED_PRIMITIVES = 100 * 1000 * 1000,
    FEWEST_AMONG_MANY = 256, /* instances of the least overlap, or fewer of more */
    SIZE_CLASSES = 32,
};

/* In units of cluster_rounding. Wider margins would lengthen every list. */
#define MOST_OPENED_ERROR 64.0f

uint32_t instance_primitive_count(const Scene *scene, uint32_t instance)
{
    uint32_t geometry = scene->instances.items[instance].geometry;
    return (uint32_t)scene->geometries.items[geometry]->primitives.count;
}

/* Taking a ray into the instance's space rounds in proportion to the terms that are added up: those
 * of the matrix times the farthest origin in the cluster, and the geometry's own coordinates. The
 * same sum of terms takes that error back to the world. Six units allow for the few operations each
 * way. */
float opened_error(const Scene *scene, uint32_t instance, const Cluster *cluster)
{
    const Instance *placed = &scene->instances.items[instance];
    Box own_bounds = approach_bounds(scene->geometries.items[placed->geometry]->bounds);
    Vec3 own_reach = max3(abs3(own_bounds.low), abs3(own_bounds.high));
    Box bounds = approach_bounds(cluster->bounds);
    Vec3 place = matrix_translation(placed->to_world);
    Vec3 reach = max3(abs3(sub(bounds.low, place)), abs3(sub(bounds.high, place)));
    Vec3 terms = add(map_magnitudes(placed->to_object, reach), own_reach);
    return 6.0f * ULP * max_component(map_magnitudes(placed->to_world, terms));
}

/* For each instance, how many OBBs hold its centre. The caller releases them. */
static uint32_t *measure_overlaps(Device *device, const GridPlans *plans, const GridBatch *batch,
                                  size_t instance_count)
{
    GridLayout *layouts = allocate(plans->count, sizeof *layouts);
    for (size_t i = 0; i < plans->count; i++) {
        layouts[i].grid = batch->grids.items[i];
    }
    GridBuild build = {.layouts = device_upload(device, layouts, plans->count * sizeof *layouts),
                       .inherited = upload_members(device, plans)};
    uint32_t count = build.inherited.count;
    uint64_t *by_pair = allocate(count, sizeof *by_pair);
    build.first_reference = device_allocate(device, count * sizeof *by_pair);
    device_run_step(device, STEP_COUNT_OVERLAPS, &build, count);
    device_copy(device, by_pair, build.first_reference, count * sizeof *by_pair);
    uint32_t *overlaps = allocate(instance_count, sizeof *overlaps);
    for (size_t i = 0, pair = 0; i < plans->count; i++) {
        for (uint32_t j = 0; j < plans->items[i].members.count; j++) {
            overlaps[plans->items[i].members.ids[j]] = (uint32_t)by_pair[pair++];
        }
    }
    device_release(device, build.layouts);
    device_release(device, build.first_reference);
    release_pairs(device, &build.inherited);
    release(by_pair);
    release(layouts);
    return overlaps;
}

/* Sets to 0 the overlap of each instance that is not to be opened at any price. */
static void rule_out(const InstancedScene *instanced, const Clustering *clustering,
                     uint32_t *overlaps)
{
    const Scene *scene = instanced->scene;
    for (size_t i = 0; i < clustering->clusters.count; i++) {
        const Cluster *cluster = &clustering->clusters.items[i];
        float most_error = MOST_OPENED_ERROR * cluster_rounding(cluster);
        for (uint32_t j = 0; j < cluster->members.count; j++) {
            uint32_t id = cluster->members.ids[j];
            bool may_open =
                overlaps[id] >= LEAST_OVERLAP &&
                instanced->geometries[scene->instances.items[id].geometry].is_one_cluster &&
                opened_error(scene, id, cluster) <= most_error;
            overlaps[id] = may_open ? overlaps[id] : 0;
        }
    }
}

/* The bits that number an instance's primitives. */
static uint32_t size_class(const Scene *scene, uint32_t instance)
{
    return 32 - (uint32_t)__builtin_clz(instance_primitive_count(scene, instance));
}

typedef struct {
    double instances;
    double primitives;
    double overlaps;
} Totals;

/* The most that the opened grids' build may hold. A long render repays finer grids. Half of what is
 * free is left for the waves. */
static double room_to_open(Device *device, const InstancedScene *instanced, double primitives)
{
    double wanted = 600 * primitives + fmin(256e6 + 128 * instanced->paths, 2.5e9);
    return fmin((double)device_free_bytes(device) / 2, wanted);
}

/* A ray that starts among n overlapping instances must visit them all, so opening saves each path
 * about n visits. That must pay for the build, and for the one more grid that every ray looks at.
 */
static bool is_worth_opening(Device *device, const InstancedScene *instanced, Totals totals)
{
    double visits = instanced->paths * totals.overlaps / totals.instances;
    double fewest = fmin(FEWEST_AMONG_MANY, (double)instanced->scene->instances.count / 4);
    return totals.overlaps >= fewest * LEAST_OVERLAP &&
           totals.primitives * device_tuning(device).visits_per_opened_primitive <= visits &&
           totals.primitives <= MOST_OPENED_PRIMITIVES &&
           totals.primitives * LEAST_BYTES_PER_ITEM <=
               room_to_open(device, instanced, totals.primitives);
}

/* Small instances save the most visits for their cost. Gives the largest class to open, or 0. */
static uint32_t largest_class_to_open(Device *device, const InstancedScene *instanced,
                                      const uint32_t *overlaps)
{
    const Scene *scene = instanced->scene;
    Totals classes[SIZE_CLASSES] = {0};
    for (uint32_t id = 0; id < scene->instances.count; id++) {
        if (overlaps[id] > 0) {
            Totals *totals = &classes[size_class(scene, id)];
            totals->instances++;
            totals->primitives += instance_primitive_count(scene, id);
            totals->overlaps += overlaps[id];
        }
    }
    uint32_t largest = 0;
    Totals sum = {0};
    for (uint32_t bits = 1; bits < SIZE_CLASSES && scene->instances.count << bits < NONE; bits++) {
        sum.instances += classes[bits].instances;
        sum.primitives += classes[bits].primitives;
        sum.overlaps += classes[bits].overlaps;
        if (classes[bits].instances > 0 && is_worth_opening(device, instanced, sum)) {
            largest = bits;
        }
    }
    return largest;
}

Opening choose_opened(Device *device, const InstancedScene *instanced, const Clustering *clustering,
                      const GridPlans *plans, const GridBatch *batch)
{
    const Scene *scene = instanced->scene;
    if (scene->instances.count <= LEAST_OVERLAP || device_has_failed(device)) {
        return (Opening){0};
    }
    uint32_t *overlaps = measure_overlaps(device, plans, batch, scene->instances.count);
    rule_out(instanced, clustering, overlaps);
    Opening opening = {.is_opened = allocate(scene->instances.count, sizeof(bool)),
                       .primitive_bits = largest_class_to_open(device, instanced, overlaps)};
    double primitives = 0;
    for (uint32_t id = 0; id < scene->instances.count; id++) {
        if (overlaps[id] > 0 && size_class(scene, id) <= opening.primitive_bits) {
            opening.is_opened[id] = true;
            opening.instance_count++;
            primitives += instance_primitive_count(scene, id);
        }
    }
    if (opening.instance_count > 0) {
        double items = primitives + (double)scene->instances.count;
        opening.bytes =
            fmax(room_to_open(device, instanced, primitives), LEAST_BYTES_PER_ITEM * items);
    }
    release(overlaps);
    return opening;
}
