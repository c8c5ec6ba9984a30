/* The glass is cut into small pieces, which are split into clusters from the top down. Clusters
 * that gain nothing by being apart, such as the halves of a ball, are then merged again. */
#include "src/compile/geometry/glass_bounds.h"

#include "src/base/map.h"

/* A surface of the world is cut into at most this many pieces. */
enum { MAX_SURFACE_PIECES = 256 };

/* Half the side of the box that stands for a plane. Its square is still a float. */
#define PLANE_REACH 1e15f

typedef ARRAY(Box) Boxes;

/* Some of the pieces, which lie together among them. */
typedef struct {
    Box box;
    size_t first;
    size_t end;
    bool is_final;
} Cluster;

static Box primitives_bounds(const BakedGeometry *geometry, uint32_t first, uint32_t end)
{
    Box box = box_empty();
    for (uint32_t i = first; i < end; i++) {
        box = box_union(box, primitive_bounds(primitive_read(&geometry->primitives.items[i])));
    }
    return box;
}

static Box all_space(void)
{
    return box_between(broadcast(-PLANE_REACH), broadcast(PLANE_REACH));
}

static void add_piece(Boxes *pieces, Box box)
{
    if (!box_is_empty(box)) {
        array_push(pieces, box);
    }
}

static bool is_glass_run(const FlatScene *flat, const Instance *instance, size_t run)
{
    return flat->surfaces.items[instance->first_surface + run].flags & SURFACE_SMOOTH_GLASS;
}

static void add_world_pieces(Boxes *pieces, const FlatScene *flat, const BakedGeometry *world)
{
    for (size_t i = 0; i < world->runs.count; i++) {
        const PrimitiveRun *run = &world->runs.items[i];
        if (!is_glass_run(flat, &flat->instances.items[WORLD_INSTANCE], i)) {
            continue;
        }
        if (is_plane_run(world, run)) {
            add_piece(pieces, all_space());
        }
        uint32_t size = run->primitive_count / MAX_SURFACE_PIECES + 1;
        uint32_t end = run->first_primitive + run->primitive_count;
        for (uint32_t first = run->first_primitive; first < end; first += size) {
            add_piece(pieces, primitives_bounds(world, first, min_word(first + size, end)));
        }
    }
}

/* In the geometry's space. */
static Box glass_of_instance(const FlatScene *flat, const Scene *scene, const Instance *instance)
{
    const BakedGeometry *geometry = scene->geometries.items[instance->geometry];
    Box box = box_empty();
    for (size_t i = 0; i < geometry->runs.count; i++) {
        const PrimitiveRun *run = &geometry->runs.items[i];
        if (is_glass_run(flat, instance, i)) {
            uint32_t end = run->first_primitive + run->primitive_count;
            box = box_union(box, primitives_bounds(geometry, run->first_primitive, end));
        }
    }
    return box;
}

/* All that the instance sweeps, if any of it is glass. */
static void add_moving_piece(Boxes *pieces, const FlatScene *flat, const Scene *scene, size_t index)
{
    const Instance *instance = &flat->instances.items[index];
    bool is_plane = instance->movement >= flat->motion.first_plane;
    for (size_t i = 0; i < scene->geometries.items[instance->geometry]->runs.count; i++) {
        if (is_glass_run(flat, instance, i)) {
            add_piece(pieces, is_plane ? all_space() : flat->instance_bounds.items[index]);
            return;
        }
    }
}

/* One for each instance. Most instances share their surfaces with many others. */
static void add_instance_pieces(Boxes *pieces, const FlatScene *flat, const Scene *scene)
{
    Boxes known = {0};
    Map known_by_first_surface = {0};
    for (size_t i = WORLD_INSTANCE + 1; i < flat->instances.count; i++) {
        const Instance *instance = &flat->instances.items[i];
        uint32_t slot = (uint32_t)known.count;
        if (!known.items ||
            !map_find(&known_by_first_surface, &instance->first_surface, sizeof(uint32_t), &slot)) {
            Box own = glass_of_instance(flat, scene, instance);
            array_push(&known, own);
            map_put(&known_by_first_surface, &instance->first_surface, sizeof(uint32_t), slot);
        }
        if (instance->movement != NONE) {
            add_moving_piece(pieces, flat, scene, i);
        } else if (!box_is_empty(known.items[slot])) {
            add_piece(pieces,
                      transform_box(&flat->instance_transforms.items[i], known.items[slot]));
        }
    }
    array_free(&known);
    map_free(&known_by_first_surface);
}

static float half_area(Box box)
{
    Vec3 size = box_size(box);
    return dot(size, vec3(size.y, size.z, size.x));
}

static Cluster cluster_of_pieces(const Boxes *pieces, size_t first, size_t end)
{
    Cluster cluster = {box_empty(), first, end, end - first == 1};
    for (size_t i = first; i < end; i++) {
        cluster.box = box_union(cluster.box, pieces->items[i]);
    }
    return cluster;
}

/* Parts the pieces across the middle of their centres, and gives where the second part starts. */
static size_t partition_pieces(Boxes *pieces, const Cluster *cluster)
{
    Box centers = box_empty();
    for (size_t i = cluster->first; i < cluster->end; i++) {
        Vec3 center = box_center(pieces->items[i]);
        centers = box_union(centers, box_between(center, center));
    }
    Vec3 size = box_size(centers);
    uint32_t axis = size.z >= maxf(size.x, size.y) ? 2 : size.x > size.y ? 0 : 1;
    size_t middle = cluster->first;
    for (size_t i = cluster->first; i < cluster->end; i++) {
        Box piece = pieces->items[i];
        if (component(box_center(piece), axis) < component(box_center(centers), axis)) {
            pieces->items[i] = pieces->items[middle];
            pieces->items[middle++] = piece;
        }
    }
    return middle;
}

/* NULL if none can be split. */
static Cluster *largest_cluster(Cluster *clusters, uint32_t count)
{
    Cluster *largest = NULL;
    for (Cluster *cluster = clusters; cluster < clusters + count; cluster++) {
        if (!cluster->is_final && (!largest || half_area(cluster->box) > half_area(largest->box))) {
            largest = cluster;
        }
    }
    return largest;
}

static void split_into_boxes(FlatScene *flat, Boxes *pieces)
{
    Cluster clusters[MAX_GLASS_BOXES] = {cluster_of_pieces(pieces, 0, pieces->count)};
    uint32_t count = 1;
    for (Cluster *largest;
         count < MAX_GLASS_BOXES && (largest = largest_cluster(clusters, count));) {
        size_t middle = partition_pieces(pieces, largest);
        largest->is_final = middle == largest->first || middle == largest->end;
        if (!largest->is_final) {
            clusters[count++] = cluster_of_pieces(pieces, middle, largest->end);
            *largest = cluster_of_pieces(pieces, largest->first, middle);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        flat->glass_boxes[i] = clusters[i].box;
    }
    flat->glass_box_count = count;
}

/* A box is met by rays in proportion to its area. False if no two are better merged. */
static bool merge_two_boxes(FlatScene *flat)
{
    const float allowance = 1.1f;
    Box *boxes = flat->glass_boxes;
    for (uint32_t i = 0; i < flat->glass_box_count; i++) {
        for (uint32_t j = i + 1; j < flat->glass_box_count; j++) {
            Box both = box_union(boxes[i], boxes[j]);
            if (half_area(both) <= allowance * (half_area(boxes[i]) + half_area(boxes[j]))) {
                boxes[i] = both;
                boxes[j] = boxes[--flat->glass_box_count];
                return true;
            }
        }
    }
    return false;
}

static bool has_smooth_glass(const FlatScene *flat)
{
    uint32_t flags = 0;
    for (size_t i = 0; i < flat->surfaces.count; i++) {
        flags |= flat->surfaces.items[i].flags;
    }
    return flags & SURFACE_SMOOTH_GLASS;
}

void bound_smooth_glass(FlatScene *flat, const Scene *scene)
{
    Boxes pieces = {0};
    if (has_smooth_glass(flat)) {
        add_world_pieces(&pieces, flat, scene->geometries.items[0]);
        add_instance_pieces(&pieces, flat, scene);
    }
    if (pieces.count > 0) {
        split_into_boxes(flat, &pieces);
    }
    array_free(&pieces);
    for (bool has_merged = true; has_merged;) {
        has_merged = merge_two_boxes(flat);
    }
    for (uint32_t i = 0; i < flat->glass_box_count; i++) {
        Box box = flat->glass_boxes[i];
        flat->glass_boxes[i] = box_padded(box, 64.0f * ULP * box_reach(box));
    }
}
