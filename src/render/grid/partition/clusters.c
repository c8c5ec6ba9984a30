#include "src/render/grid/partition/clusters.h"

#include "kernels/grid/loose_boxes.h"
#include "src/render/grid/partition/core.h"
#include "src/render/grid/partition/dense.h"

enum {
    MAX_DEPTH = 16,
    TOO_FEW_FOR_A_GRID = 4,
    MOST_UNBOUNDED_GROUPS = 3, /* more are worth a node around them */
};

typedef struct {
    const Items *items;
    Clustering result;
    uint32_t loose_room;
} Clusterer;

static void add_clusters(Clusterer *clusterer, Members members, int depth);

static void add_loose(Clusterer *clusterer, Members members)
{
    for (uint32_t i = 0; i < members.count; i++) {
        array_push(&clusterer->result.loose, members.ids[i]);
    }
    clusterer->loose_room -= members.count;
}

static void add_leaf(Clusterer *clusterer, Members members, Box bounds)
{
    Clustering *result = &clusterer->result;
    if (members.count <= TOO_FEW_FOR_A_GRID && members.count <= clusterer->loose_room) {
        add_loose(clusterer, members);
    } else if (!box_is_empty(bounds)) {
        uint32_t end = (uint32_t)result->clusters.count + 1;
        array_push(&result->clusters, (Cluster){members, bounds, end});
    }
}

static int compare_along(const void *a, const void *b, void *axis)
{
    const DenseGroup *one = a;
    const DenseGroup *other = b;
    float x = component(box_center(one->bounds), *(uint32_t *)axis);
    float y = component(box_center(other->bounds), *(uint32_t *)axis);
    return x != y ? (x < y ? -1 : 1) : (one->members.ids < other->members.ids ? -1 : 1);
}

/* Halves the groups along their longest axis, until few are left. */
static void add_groups(Clusterer *clusterer, DenseGroup *groups, size_t count, int depth)
{
    if (count <= MOST_UNBOUNDED_GROUPS) {
        for (size_t i = 0; i < count; i++) {
            add_clusters(clusterer, groups[i].members, depth);
        }
        return;
    }
    Box bounds = box_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = box_union(bounds, groups[i].bounds);
    }
    Vec3 size = box_size(bounds);
    uint32_t axis = size.x == max_component(size) ? 0 : size.y == max_component(size) ? 1 : 2;
    qsort_r(groups, count, sizeof *groups, compare_along, &axis);
    Clustering *result = &clusterer->result;
    size_t node = result->clusters.count;
    array_push(&result->clusters, (Cluster){.bounds = bounds});
    add_groups(clusterer, groups, count / 2, depth);
    add_groups(clusterer, groups + count / 2, count - count / 2, depth);
    result->clusters.items[node].end = (uint32_t)result->clusters.count;
}

static void add_dense_groups_and_rest(Clusterer *clusterer, Members members, Box bounds, int depth)
{
    DenseGroups groups = {0};
    Members rest = members;
    if (depth < MAX_DEPTH) {
        rest = split_dense_groups(clusterer->items, members, bounds, &groups);
    }
    add_groups(clusterer, groups.items, groups.count, depth + 1);
    add_leaf(clusterer, rest, groups.count > 0 ? members_bounds(clusterer->items, rest) : bounds);
    array_free(&groups);
}

static void add_clusters(Clusterer *clusterer, Members members, int depth)
{
    Core core = split_core(clusterer->items, members, clusterer->loose_room);
    Members rest = {members.ids + core.members.count, members.count - core.members.count};
    bool is_rest_loose = rest.count <= clusterer->loose_room;
    if (is_rest_loose) {
        add_loose(clusterer, rest);
    }
    add_dense_groups_and_rest(clusterer, core.members, core.bounds, depth);
    if (!is_rest_loose) {
        add_clusters(clusterer, rest, depth + 1);
    }
}

Clustering find_clusters(const Items *items, Members members, bool may_be_loose)
{
    Clusterer clusterer = {.items = items, .loose_room = may_be_loose ? MOST_LOOSE : 0};
    add_clusters(&clusterer, members, 0);
    return clusterer.result;
}

void clustering_free(Clustering *clustering)
{
    array_free(&clustering->clusters);
    array_free(&clustering->loose);
}
