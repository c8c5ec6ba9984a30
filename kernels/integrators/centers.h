/* The AOVs that are not filtered: depth, position and uv, from a pinhole ray through each pixel's
 * centre. */
#pragma once

#include "kernels/integrators/visible_surface.h"
#include "kernels/wavefront/generate.h"

/* For each fresh path, of which a pixel has one. */
DEVICE void generate_center(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t number = fresh_number(wave, i);
    Camera pinhole = wave->settings.camera;
    pinhole.aperture = 0.0f;
    Vec2 film = pixel_center(&wave->settings, path_pixel(wave, number).number);
    start_path(wave, i, camera_ray(&pinhole, film, vec2(0.0f, 0.0f)), features);
    PixelCenter nothing = {NO_DEPTH, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f}};
    wave->film.centers[path_pixel(wave, number).film_index] = nothing;
}

/* Along the view axis. A panorama has none, so its depth is the distance. */
DEVICE float depth_of(const Camera *camera, Vec3 position)
{
    Vec3 offset = sub(position, camera->position);
    return camera->projection == PROJECTION_EQUIRECTANGULAR ? length_any(offset)
                                                            : -dot(offset, camera->axes.z);
}

/* For each path of the round. */
DEVICE void record_center(const Wave *wave, uint32_t slot, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    if (hit.primitive == NONE) {
        return;
    }
    Path path;
    SurfaceInteraction interaction;
    ShadeKind kind = find_visible_surface(&interaction, wave, slot, &path, hit, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        return;
    }
    Vec3 position = interaction.point.position;
    Vec2 uv = hit_uv(&wave->scene, interaction.surface, hit, features);
    PixelCenter center = {depth_of(&wave->settings.camera, position),
                          {position.x, position.y, position.z},
                          {uv.x, uv.y}};
    wave->film.centers[path_pixel(wave, path.number).film_index] = center;
}
