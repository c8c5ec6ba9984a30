/* Finds which volumes a point is in: those that a ray from it leaves without entering. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/grid/trace.h"
#include "kernels/wavefront/wave.h"

/* The innermost comes out first, and so ends up the earliest. */
DEVICE Interior volumes_left_toward(const SceneView *scene, Vec3 origin, Vec3 direction)
{
    enum { MAX_CROSSINGS = 1024 };
    Interior entered = 0;
    Interior left = 0;
    Ray ray = {origin, direction, INFINITY, 0, 0};
    for (int i = 0; i < MAX_CROSSINGS; i++) {
        Hit hit = trace_ray(scene, ray, FIND_NEAREST, scene->features);
        if (hit.primitive == NONE) {
            break;
        }
        SurfacePoint point = surface_point(scene, hit, scene->features);
        uint32_t volume = point.surface->volume;
        Interior beyond =
            interior_beyond(entered, volume, dot(direction, point.contact.normal) < 0.0f);
        if (volume != NO_VOLUME && beyond == entered) {
            left = interior_with(left, volume);
        }
        entered = beyond;
        ray.origin = leave_contact(point.contact, direction);
    }
    return left;
}

/* An open sheet of glass could fool one ray, so three must agree. All lead upward, so
 * that a camera under a plane of water counts as in it. */
DEVICE Interior interior_at(const SceneView *scene, Vec3 position)
{
    Interior agreed = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 direction = direction_at(0.3f + 2.1f * (float)i, 0.2f + 0.3f * (float)i);
        Interior left = volumes_left_toward(scene, position, direction);
        Interior outermost_first = 0;
        for (; left != 0; left >>= VOLUME_BITS) {
            uint32_t volume = latest_volume(left);
            if (i == 0 || interior_without(agreed, volume) != agreed) {
                outermost_first = interior_with(outermost_first, volume);
            }
        }
        agreed = outermost_first;
    }
    return agreed;
}

/* One thread. */
DEVICE void locate_camera(const Wave *wave)
{
    wave->counts->camera_interior = interior_at(&wave->scene, wave->settings.camera.position);
}
