/* The view that a path belongs to. */
#pragma once

#include "kernels/wavefront/path.h"

DEVICE uint32_t path_view(const Wave *wave, uint32_t number)
{
    return view_at(&wave->settings, path_pixel(wave, number).film_index);
}

DEVICE Camera view_camera(const Wave *wave, uint32_t view)
{
    return wave->views.count == 0 ? wave->settings.camera : wave->views.cameras[view];
}

/* At the frame's own time. */
DEVICE Camera still_camera(const Wave *wave, uint32_t number)
{
    return view_camera(wave, wave->views.count == 0 ? 0 : path_view(wave, number));
}

DEVICE Camera camera_at(const SceneView *scene, Camera camera, uint32_t time)
{
    if (camera.segments == 0 || time == 0) {
        return camera;
    }
    KeyTime between = time_among_keys(time, camera.segments);
    const Camera *keys = scene->motion.cameras + camera.first_key + between.key;
    return blend_cameras(keys, keys + 1, between.fraction);
}

/* At the path's time. */
DEVICE Camera path_camera(const Wave *wave, uint32_t number)
{
    Camera camera = still_camera(wave, number);
    return camera.segments == 0 ? camera : camera_at(&wave->scene, camera, draw_time(wave, number));
}

/* The solids and media that the path starts in. */
DEVICE VolumeStack camera_volume_stack(const Wave *wave, uint32_t number, uint32_t features)
{
    if (wave->views.count == 0 || !(features & FEATURE_VOLUMES)) {
        return wave->counts->camera_volume_stack;
    }
    return wave->views.volume_stacks[path_view(wave, number)];
}
