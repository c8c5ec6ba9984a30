/* The AOVs that are not filtered: depth, position, uv, flow and those of first_surface.h, from a
 * pinhole ray through each pixel's centre. */
#pragma once

#include "kernels/integrators/first_surface.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/motion/flow.h"
#include "kernels/wavefront/generate.h"
#include "kernels/wavefront/sort.h"

/* For each fresh path, of which a pixel has one. */
DEVICE void generate_center(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t number = fresh_number(wave, i);
    Camera pinhole = still_camera(wave, number);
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

/* The traversal has tested the opacity of cut-outs. A mix may also be partly `invisible`, and that
 * is judged by the same threshold, whichever part it has resolved to. */
DEVICE bool stops_center_ray(const Wave *wave, const SurfaceInteraction *interaction)
{
    const SceneView *scene = &wave->scene;
    uint32_t kind = scene->materials[interaction->surface->material].kind;
    if (!interaction->material || kind == MATERIAL_INVISIBLE) {
        return false;
    }
    return kind != MATERIAL_MIX || mean_opacity(scene, interaction->surface, interaction->hit) >=
                                       wave->settings.alpha_threshold;
}

/* A call, which keeps it out of the pass that finds depth. */
DEVICE_CALL void record_flow(const Wave *wave, uint32_t number, Hit hit, const Surface *surface,
                             Vec3 position)
{
    const SceneView *scene = &wave->scene;
    Camera camera = still_camera(wave, number);
    Pixel pixel = path_pixel(wave, number);
    NO_UNROLL
    for (uint32_t frame = 0; frame < 2; frame++) {
        const Camera *other =
            camera.has_flow_keys ? scene->motion.cameras + camera.first_flow_key + frame : &camera;
        Vec3 moved =
            is_still(scene, hit, surface) ? position : point_in_frame(scene, hit, surface, frame);
        Vec2 flow = flow_between(&camera, position, pixel_center(&wave->settings, pixel.number),
                                 other, moved);
        float *values = wave->film.flows + FLOW_VALUES * (size_t)pixel.film_index +
                        (frame == 0 ? FLOW_FORWARD : FLOW_BACKWARD);
        values[0] = flow.x;
        values[1] = flow.y;
    }
}

/* For each path of the round. */
DEVICE void record_center(const Wave *wave, uint32_t slot, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    if (hit.primitive == NONE) {
        return;
    }
    class_of_hit(wave, slot, hit, features);
    Path path = load_path(&wave->paths, slot, features);
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, &path, hit, features);
    if (!stops_center_ray(wave, &interaction)) {
        skip_intersection(&path, &interaction);
        continue_path(wave, &path, no_light_context(), features);
        return;
    }
    Vec3 position = interaction.point.position;
    Vec2 uv = hit_uv(&wave->scene, interaction.surface, hit, features);
    Camera camera = still_camera(wave, path.number);
    PixelCenter center = {
        depth_of(&camera, position), {position.x, position.y, position.z}, {uv.x, uv.y}};
    size_t pixel = path_pixel(wave, path.number).film_index;
    wave->film.centers[pixel] = center;
    if (wave->film.first_surfaces) {
        record_first_surface(&wave->scene, hit, negate(path.direction),
                             wave->film.first_surfaces + FIRST_SURFACE_VALUES * pixel);
    }
    if (wave->film.flows) {
        record_flow(wave, path.number, hit, interaction.surface, position);
    }
}
