#include "src/render/grid/overlap_groups.h"

#include <stdlib.h>

#include "src/base/map.h"
#include "src/base/memory.h"

enum { MIN_OVERLAP_GROUP = 64 };

/* Instances with one place are of about one size, and closer together than they are thick. */
typedef struct {
    int32_t thickness; /* as a power of two, as is the length */
    int32_t length;
    Vec3 cell;
} Place;

typedef struct {
    uint32_t leader; /* the member with the highest number */
    uint32_t size;   /* kept by the leader, as is the next */
    uint32_t last;   /* the last member linked */
} Member;

static Place place_of(Extent extent)
{
    int thickness = ilogbf(clampf(min_component(extent.half_size), 1e-30f, 1e30f));
    Vec3 cell = scale(extent.center, scalbnf(0.5f, -thickness));
    return (Place){thickness, ilogbf(max_component(extent.half_size)),
                   vec3(floorf(cell.x), floorf(cell.y), floorf(cell.z))};
}

static Member *group_by_place(const Extent *extents, uint32_t count)
{
    Member *members = allocate(count, sizeof *members);
    Map leaders = {0};
    for (uint32_t i = count - 1; i > WORLD_INSTANCE; i--) {
        Place place = place_of(extents[i]);
        members[i] = (Member){.leader = i, .last = i};
        if (!map_find(&leaders, &place, sizeof place, &members[i].leader)) {
            map_put(&leaders, &place, sizeof place, i);
        }
        members[members[i].leader].size++;
    }
    map_free(&leaders);
    return members;
}

void link_overlap_groups(Instance *instances, const Extent *extents, uint32_t count)
{
    Member *members = group_by_place(extents, count);
    for (uint32_t i = count - 1; i > WORLD_INSTANCE; i--) {
        Member *leader = &members[members[i].leader];
        if (leader->size >= MIN_OVERLAP_GROUP) {
            instances[leader->last].overlap_step = (int32_t)i - (int32_t)leader->last;
            instances[i].overlap_step = (int32_t)(members[i].leader - i);
            leader->last = i;
        }
    }
    release(members);
}
