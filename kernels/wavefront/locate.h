/* Finds the volume stack at a point, such as the camera. It is in the volumes that a ray from it
 * leaves without entering. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/motion/trace.h"
#include "kernels/wavefront/view.h"

/* The innermost volume is exited first, so the result is in reverse order. */
DEVICE VolumeStack volumes_exited_toward(const SceneView *scene, Vec3 origin, Vec3 direction,
                                         uint32_t time)
{
    enum { MAX_BOUNDARIES = 1024 };
    VolumeStack entered = 0;
    VolumeStack left = 0;
    Ray ray = {origin, direction, INFINITY, 0, 0};
    for (int i = 0; i < MAX_BOUNDARIES; i++) {
        Hit hit = trace_at_time(scene, ray, time);
        if (hit.primitive == NONE) {
            break;
        }
        SurfaceInteraction interaction;
        interaction_init(&interaction, scene, hit, scene->features);
        uint32_t volume = interaction.surface->volume;
        VolumeStack beyond =
            volume_stack_cross(entered, volume, dot(direction, interaction.point.normal) < 0.0f);
        if (volume != NO_VOLUME && beyond == entered) {
            left = volume_stack_push(left, volume);
        }
        entered = beyond;
        ray.origin = offset_ray_origin(interaction.point, direction);
    }
    return left;
}

/* An open mesh could mislead one ray, so three must agree. All point upward, so
 * that a camera under a plane of water counts as in it. */
DEVICE VolumeStack volume_stack_at(const SceneView *scene, Vec3 position, uint32_t time)
{
    VolumeStack agreed = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 direction = direction_at(0.3f + 2.1f * (float)i, 0.2f + 0.3f * (float)i);
        VolumeStack left = volumes_exited_toward(scene, position, direction, time);
        VolumeStack outermost_first = 0;
        for (; left != 0; left >>= VOLUME_BITS) {
            uint32_t volume = latest_volume(left);
            if (i == 0 || volume_stack_remove(agreed, volume) != agreed) {
                outermost_first = volume_stack_push(outermost_first, volume);
            }
        }
        agreed = outermost_first;
    }
    return agreed;
}

/* For each of the wave's views, or else for its one camera. */
DEVICE void locate_camera(const Wave *wave, uint32_t view)
{
    const Views *views = &wave->views;
    bool is_alone = views->count == 0;
    VolumeStack *stack =
        is_alone ? &wave->counts->camera_volume_stack : views->volume_stacks + view;
    *stack = volume_stack_at(&wave->scene, view_camera(wave, view).position, 0);
}

enum { WATCHED_TIMES = 256 };

/* For each of those, at each of WATCHED_TIMES, once they have been located. */
DEVICE void watch_camera(const Wave *wave, uint32_t i)
{
    uint32_t view = i / WATCHED_TIMES;
    Camera camera = view_camera(wave, view);
    float share = ((float)(i % WATCHED_TIMES) + 0.999f) / (float)WATCHED_TIMES;
    uint32_t time = time_at(&wave->scene, share);
    VolumeStack stack =
        volume_stack_at(&wave->scene, camera_at(&wave->scene, camera, time).position, time);
    VolumeStack first = wave->views.count == 0 ? wave->counts->camera_volume_stack
                                               : wave->views.volume_stacks[view];
    raise_to(&wave->counts->camera_crosses, stack != first);
}

/* For each fresh path from a camera, if any crosses a boundary. Few scenes pay for that. */
DEVICE void relocate_path(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t slot = wave->counts->paths - wave->counts->fresh + i;
    Path path = load_path(&wave->paths, slot, features);
    path.volume_stack = volume_stack_at(&wave->scene, path_camera(wave, path.number).position,
                                        path_time(wave, path.number, features));
    store_path(&wave->paths, slot, &path, features);
}
