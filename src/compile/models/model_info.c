#include "src/compile/models/model_info.h"

#include "src/import/rig/rig.h"

/* At this many times its size from the origin, a mesh spans only about a thousand float steps. */
#define TOO_FAR 1e4

static Box vertex_bounds(const MeshAttribute *positions)
{
    Box box = box_empty();
    for (size_t i = 0; i < positions->count; i++) {
        Vec3 position = ((const Vec3 *)positions->values)[i];
        box = box_union(box, box_between(position, position));
    }
    return box;
}

/* Coordinates far from the origin lose their detail when they are read into floats. That does not
 * show in a part that is tiny beside the whole model, such as a screw in a machine. */
static bool is_far_from_origin(const Model *model)
{
    double *reaches = allocate(model->meshes.count, sizeof *reaches); /* 0 unless it is far */
    for (size_t i = 0; i < model->meshes.count; i++) {
        const MeshAttribute *positions = &model->meshes.items[i].positions;
        Box box = vertex_bounds(positions);
        double reach = positions->count > 1 ? (double)box_reach(box) : 0;
        reaches[i] = reach > TOO_FAR * (double)max_component(box_size(box)) ? reach : 0;
    }
    double farthest = 0;
    for (size_t i = 0; i < model->placements.count; i++) {
        const ModelPlacement *placement = &model->placements.items[i];
        if (reaches[placement->mesh] > 0) {
            Affine transform;
            memcpy(transform.m, placement->transform, sizeof transform.m);
            farthest = fmax(farthest, reaches[placement->mesh] * affine_largest_scale(&transform));
        }
    }
    release(reaches);
    return farthest > 0 &&
           farthest > TOO_FAR * (double)max_component(box_size(model_bounds(model)));
}

ModelInfo model_info_make(const Model *model)
{
    ModelInfo info = {.mesh_uses = allocate(model->meshes.count, sizeof(uint32_t)),
                      .is_far_from_origin = is_far_from_origin(model),
                      .bounds = box_empty()};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        info.vertex_count += mesh->positions.count;
        info.triangle_count += mesh->triangle_count;
        info.has_points_or_lines |= mesh->radius > 0;
    }
    for (size_t i = 0; i < model->placements.count; i++) {
        info.mesh_uses[model->placements.items[i].mesh]++;
    }
    return info;
}

void model_info_free(ModelInfo *info)
{
    release(info->mesh_uses);
}

size_t model_bytes(const Model *model)
{
    size_t bytes = model->placements.count * sizeof(ModelPlacement) + model->deformed.used;
    for (size_t i = 0; i < model->meshes.count; i++) {
        const Mesh *mesh = &model->meshes.items[i];
        bytes += model->is_pose ? sizeof *mesh
                                : mesh_bytes(mesh) + mesh->materials.count * sizeof(MeshMaterial);
    }
    for (size_t i = 0; i < model->images.count; i++) {
        bytes += model->images.items[i].size;
    }
    return bytes + (model->rig ? rig_bytes(model->rig) : 0);
}

Transform transform_of_placement(const ModelPlacement *placement)
{
    Transform transform;
    memcpy(transform.m, placement->transform, sizeof transform.m);
    return transform;
}

/* Of the first `most` vertices that count. A pose has only those that are used. */
static Box placed_bounds(const Model *model, uint32_t index, const Transform *transform,
                         size_t most)
{
    const Mesh *mesh = &model->meshes.items[index];
    const Vec3 *positions = (const Vec3 *)mesh->positions.values;
    bool by_corner = mesh->triangle_count > 0 && !model->is_pose;
    size_t count = by_corner ? 3 * (size_t)mesh->triangle_count : mesh->positions.count;
    Box box = box_empty();
    for (size_t i = 0; i < count && i < most; i++) {
        Vec3 position = positions[by_corner ? mesh->positions.indices[i] : i];
        position = rounded(transform_point(transform, widened(position)));
        box = box_union(box, box_between(position, position));
    }
    return box;
}

static bool lies_within(Box inner, Box outer)
{
    return max_component(max3(sub(outer.low, inner.low), sub(inner.high, outer.high))) <= 0.0f;
}

/* Of many instances, only those at the rim can widen the bounds. One vertex of each gives a first
 * estimate, and the instances that lie within it are skipped. */
Box model_bounds(const Model *model)
{
    const Transform identity = transform_identity();
    Box *own_bounds = allocate(model->meshes.count, sizeof *own_bounds);
    bool has_instances = model->placements.count > model->meshes.count;
    for (uint32_t i = 0; has_instances && i < model->meshes.count; i++) {
        own_bounds[i] = placed_bounds(model, i, &identity, SIZE_MAX);
    }
    Box box = box_empty();
    for (size_t i = 0; i < model->placements.count; i++) {
        Transform transform = transform_of_placement(&model->placements.items[i]);
        box = box_union(box, placed_bounds(model, model->placements.items[i].mesh, &transform, 1));
    }
    for (size_t i = 0; i < model->placements.count; i++) {
        Transform transform = transform_of_placement(&model->placements.items[i]);
        uint32_t mesh = model->placements.items[i].mesh;
        if (!has_instances || !lies_within(transform_box(&transform, own_bounds[mesh]), box)) {
            box = box_union(box, placed_bounds(model, mesh, &transform, SIZE_MAX));
        }
    }
    release(own_bounds);
    return box;
}

Transform fit_transform(const Model *model, ModelInfo *info, double size, bool is_centered)
{
    if (box_is_empty(info->bounds)) {
        info->bounds = model_bounds(model);
    }
    double longest = (double)max_component(box_size(info->bounds));
    double factor = longest > 0 ? size / longest : 1;
    Double3 anchor = widened(box_center(info->bounds));
    anchor.y = is_centered ? anchor.y : (double)info->bounds.low.y;
    return transform_from_axes((Double3){factor, 0, 0}, (Double3){0, factor, 0},
                               (Double3){0, 0, factor}, double3_add((Double3){0}, anchor, -factor));
}
