#include "src/render/grid/partition/items.h"

#include "kernels/sampling/hash.h"

Hull item_hull(const Items *items, uint32_t id, Vec3 origin)
{
    return hull_of_item(items->content, items->shapes, items->opened, id, origin);
}

Box item_bounds(const Items *items, uint32_t id)
{
    if (items->content == GRID_OF_PRIMITIVES) {
        return primitive_bounds(primitive_read(items->shapes + id));
    }
    Hull hull = item_hull(items, id, broadcast(0.0f));
    Box bounds = hull_bounds(&hull);
    return hull.kind == HULL_NOTHING ? box_empty() : box_padded(bounds, ULP * box_reach(bounds));
}

Box members_bounds(const Items *items, Members members)
{
    Box bounds = box_empty();
    for (uint32_t i = 0; i < members.count; i++) {
        bounds = box_union(bounds, item_bounds(items, members.ids[i]));
    }
    return bounds;
}

/* The stretches are equal, but the place within each is random, since meshes are often periodic. */
uint32_t sample_member(Members members, uint32_t i, uint32_t size)
{
    uint64_t first = (uint64_t)members.count * i / size;
    uint64_t end = (uint64_t)members.count * (i + 1) / size;
    return members.ids[end > first ? first + hash_word(i + 1) % (end - first) : first];
}

Members split_by_label(Members members, const uint32_t *labels, uint32_t group_count,
                       MemberGroups *groups)
{
    uint32_t *sizes = allocate(group_count + 1, sizeof *sizes);
    for (uint32_t i = 0; i < members.count; i++) {
        sizes[min_word(labels[i], group_count)]++;
    }
    size_t first_group = groups->count;
    Members rest = {members.ids, 0};
    for (uint32_t label = 0; label < group_count; label++) {
        array_push(groups, (Members){rest.ids, 0});
        rest.ids += sizes[label];
    }
    uint32_t *ids = reallocate(NULL, members.count, sizeof *ids);
    memcpy(ids, members.ids, members.count * sizeof *ids);
    for (uint32_t i = 0; i < members.count; i++) {
        Members *group = labels[i] < group_count ? &groups->items[first_group + labels[i]] : &rest;
        group->ids[group->count++] = ids[i];
    }
    release(ids);
    release(sizes);
    return rest;
}
