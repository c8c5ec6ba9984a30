#include "src/render/grid/instance_grid.h"

#include "kernels/geometry/obb.h"
#include "src/base/memory.h"
#include "src/render/grid/build.h"
#include "src/render/grid/overlap_groups.h"

typedef struct {
    Vec3 center;
    Basis axes;
    Vec3 half_size;
} OrientedBox;

/* Square axes, even for a sheared instance, so that a face's margin is one in every direction. */
static Basis axes_along(Matrix m)
{
    Vec3 z = normalize_any(map_vector(m, vec3(0.0f, 0.0f, 1.0f)));
    Basis around = basis_from_normal(z);
    Vec3 sideways = to_local(around, normalize_any(map_vector(m, vec3(1.0f, 0.0f, 0.0f))));
    float turn = atan2f(sideways.y, sideways.x);
    Vec3 x = from_local(around, vec3(cosf(turn), sinf(turn), 0.0f));
    return (Basis){x, cross(z, x), z};
}

static float half_width_along(Matrix m, Box box, Vec3 axis)
{
    return 0.5f * dot(abs3(map_transposed(m, axis)), box_size(box));
}

static OrientedBox orient_box(Matrix m, Box box, float margin)
{
    Vec3 center = map_point(m, box_center(box));
    Basis axes = axes_along(m);
    Vec3 half_size = vec3(half_width_along(m, box, axes.x), half_width_along(m, box, axes.y),
                          half_width_along(m, box, axes.z));
    Vec3 terms = add(map_magnitudes(m, max3(abs3(box.low), abs3(box.high))), abs3(center));
    return (OrientedBox){center, axes,
                         add(half_size, broadcast(margin + 8.0f * ULP * max_component(terms)))};
}

static Primitive obb_of(OrientedBox box)
{
    return obb_pack(box.center, scale(box.axes.x, 1.0f / box.half_size.x),
                    scale(box.axes.y, 1.0f / box.half_size.y),
                    scale(box.axes.z, 1.0f / box.half_size.z));
}

static Box aabb_of(OrientedBox box, float margin)
{
    Basis sizes = {abs3(box.axes.x), abs3(box.axes.y), abs3(box.axes.z)};
    Vec3 reach = add(from_local(sizes, box.half_size), broadcast(margin));
    reach = add_scaled(reach, abs3(box.center), 2.0f * ULP);
    return box_between(sub(box.center, reach), add(box.center, reach));
}

/* What rounding can move a ray by, on its way across all the instances. An OBB is this much wider
 * than its instance, so that no hit lies outside it; and it is listed this much farther again, so
 * that the leaf in which a ray seems to enter it has it. */
static float rounding_margin(const Scene *scene)
{
    Box all = box_empty();
    for (size_t i = WORLD_INSTANCE + 1; i < scene->instances.count; i++) {
        all = box_union(all, scene->instance_bounds.items[i]);
    }
    return maxf(16.0f * ULP * max_component(box_size(all)), 1e-30f);
}

static OrientedBox *box_instances(const Scene *scene, Instance *instances, float margin)
{
    uint32_t count = (uint32_t)scene->instances.count;
    OrientedBox *boxes = allocate(count, sizeof *boxes);
    Extent *extents = allocate(count, sizeof *extents);
    for (uint32_t i = WORLD_INSTANCE + 1; i < count; i++) {
        Box own_bounds = scene->geometries.items[instances[i].geometry]->bounds;
        boxes[i] = orient_box(instances[i].to_world, own_bounds, margin);
        extents[i] = (Extent){boxes[i].center, boxes[i].half_size};
    }
    link_overlap_groups(instances, extents, count);
    release(extents);
    return boxes;
}

/* Marks the members that follow the leader, which need no OBBs of their own. */
static OrientedBox box_overlap_group(const Instance *instances, const OrientedBox *boxes,
                                     uint32_t leader, float margin, bool *follows)
{
    Box all = aabb_of(boxes[leader], margin);
    for (uint32_t i = leader; instances[i].overlap_step < 0;) {
        i += (uint32_t)instances[i].overlap_step;
        all = box_union(all, aabb_of(boxes[i], margin));
        follows[i] = true;
    }
    return orient_box(instances[WORLD_INSTANCE].to_world, all, margin);
}

/* Gives the OBBs' numbers in rising order, and widens each leader's box to hold its overlap group.
 */
static uint32_t list_obbs(const Instance *instances, OrientedBox *boxes, uint32_t count,
                          float margin, uint32_t *members)
{
    bool *follows = allocate(count, sizeof *follows);
    for (uint32_t i = count - 1; i > WORLD_INSTANCE; i--) {
        if (instances[i].overlap_step < 0 && !follows[i]) {
            boxes[i] = box_overlap_group(instances, boxes, i, margin, follows);
        }
    }
    uint32_t member_count = 0;
    for (uint32_t i = WORLD_INSTANCE + 1; i < count; i++) {
        if (!follows[i]) {
            members[member_count++] = i;
        }
    }
    release(follows);
    return member_count;
}

Geometry instance_grid_build(Device *device, const Scene *scene, Instance *instances)
{
    uint32_t count = (uint32_t)scene->instances.count;
    float margin = rounding_margin(scene);
    OrientedBox *boxes = box_instances(scene, instances, margin);
    Primitive *obbs = allocate(count, sizeof *obbs);
    Primitive *listed = allocate(count, sizeof *listed);
    uint32_t *members = allocate(count, sizeof *members);
    GridContents contents = {.members = members, .bounds = box_empty()};
    contents.member_count = list_obbs(instances, boxes, count, margin, members);
    for (uint32_t member = 0; member < contents.member_count; member++) {
        uint32_t i = members[member];
        OrientedBox box = boxes[i];
        Box bounds = aabb_of(box, margin);
        obbs[i] = obb_of(box);
        listed[i] = primitive_pack(PRIMITIVE_BOUNDS, 0, bounds.low, bounds.high, broadcast(0.0f));
        contents.bounds = box_union(contents.bounds, bounds);
    }
    contents.primitives = device_upload(device, listed, count * sizeof *listed);
    Geometry geometry = {.grid = grid_build(device, &contents)};
    device_release(device, contents.primitives);
    geometry.primitives = device_upload(device, obbs, count * sizeof *obbs);
    release(boxes);
    release(obbs);
    release(listed);
    release(members);
    return geometry;
}
