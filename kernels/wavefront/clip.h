/* Moves camera rays up to the near plane. This is a pass of its own, so that a camera without one
 * pays nothing. What lies before the plane is neither seen nor dims the ray, but the ray must know
 * which solids and media it starts in, and its path's length still counts from the camera. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/motion/trace.h"
#include "kernels/wavefront/radiance.h"
#include "kernels/wavefront/view.h"

/* A panorama has no axis, so its near plane is a sphere. */
DEVICE float distance_to_near_plane(const Camera *camera, Vec3 direction)
{
    return camera->projection == PROJECTION_EQUIRECTANGULAR
               ? camera->near
               : quick_divide(camera->near, -dot(direction, camera->axes.z));
}

/* Takes the path past every boundary within `distance`, and gives the distance that is left. */
DEVICE float cross_boundaries(const Wave *wave, Path *path, float distance, uint32_t features)
{
    enum { MAX_BOUNDARIES = 1024 };
    const SceneView *scene = &wave->scene;
    for (int i = 0; i < MAX_BOUNDARIES && distance > 0.0f; i++) {
        Ray ray = {path->origin, path->direction, distance, 0, 0};
        Hit hit = trace_at_time(scene, ray, path_time(wave, path->number, features));
        if (hit.primitive == NONE) {
            break;
        }
        SurfaceInteraction interaction;
        interaction_init(&interaction, scene, hit, features);
        bool is_entering = dot(path->direction, interaction.point.normal) < 0.0f;
        add_path_length(wave, path, hit.t, features);
        path->origin = offset_ray_origin(interaction.point, path->direction);
        path->volume_stack =
            volume_stack_cross(path->volume_stack, interaction.surface->volume, is_entering);
        distance -= hit.t;
    }
    return maxf(distance, 0.0f);
}

/* For each fresh path from the camera. */
DEVICE void clip_camera_ray(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t slot = wave->counts->paths - wave->counts->fresh + i;
    Path path = load_path(&wave->paths, slot, features);
    Camera camera = path_camera(wave, path.number);
    float distance = distance_to_near_plane(&camera, path.direction);
    if (features & FEATURE_VOLUMES) {
        distance = cross_boundaries(wave, &path, distance, features);
    }
    add_path_length(wave, &path, distance, features);
    path.origin = add_scaled(path.origin, path.direction, distance);
    store_path(&wave->paths, slot, &path, features);
}
