/* The view that a path belongs to. */
#pragma once

#include "kernels/wavefront/path.h"

DEVICE uint32_t path_view(const Wave *wave, uint32_t number)
{
    return view_at(&wave->settings, path_pixel(wave, number).film_index);
}

DEVICE Camera path_camera(const Wave *wave, uint32_t number)
{
    if (wave->views.count == 0) {
        return wave->settings.camera;
    }
    return wave->views.cameras[path_view(wave, number)];
}

/* The solids and media that the path starts in. */
DEVICE VolumeStack camera_volume_stack(const Wave *wave, uint32_t number, uint32_t features)
{
    if (wave->views.count == 0 || !(features & FEATURE_VOLUMES)) {
        return wave->counts->camera_volume_stack;
    }
    return wave->views.volume_stacks[path_view(wave, number)];
}
