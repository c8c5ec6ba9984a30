#include "src/compile/models/model_size.h"

size_t model_vertex_count(const Model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        count += model->meshes.items[i].positions.count;
    }
    return count;
}

size_t model_triangle_count(const Model *model)
{
    size_t count = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        count += model->meshes.items[i].triangle_count;
    }
    return count;
}

Transform transform_of_placement(const ModelPlacement *placement)
{
    Transform transform;
    memcpy(transform.m, placement->transform, sizeof transform.m);
    return transform;
}

Box model_bounds(const Model *model)
{
    Box box = box_empty();
    for (size_t i = 0; i < model->placements.count; i++) {
        Transform transform = transform_of_placement(&model->placements.items[i]);
        const Mesh *mesh = &model->meshes.items[model->placements.items[i].mesh];
        const Vec3 *positions = (const Vec3 *)mesh->positions.values;
        bool has_faces = mesh->triangle_count > 0;
        size_t count = has_faces ? 3 * (size_t)mesh->triangle_count : mesh->positions.count;
        for (size_t j = 0; j < count; j++) {
            Vec3 position = positions[has_faces ? mesh->positions.indices[j] : j];
            position = rounded(transform_point(&transform, widened(position)));
            box = box_union(box, box_between(position, position));
        }
    }
    return box;
}

Transform fitting_transform(ModelSource *source, double size)
{
    if (box_is_empty(source->bounds)) {
        source->bounds = model_bounds(source->model);
    }
    double longest = (double)max_component(box_size(source->bounds));
    double factor = longest > 0 ? size / longest : 1;
    Double3 base = widened(box_center(source->bounds));
    base.y = (double)source->bounds.low.y;
    return transform_from_axes((Double3){factor, 0, 0}, (Double3){0, factor, 0},
                               (Double3){0, 0, factor}, double3_add((Double3){0}, base, -factor));
}
