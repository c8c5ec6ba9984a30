/* What camera rays see, as against how it is lit. These passes have rounds of their own, so a film
 * that asks for none of it pays nothing. The rays and their random numbers are the image's. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/film/accumulate.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/generate.h"
#include "kernels/wavefront/sort.h"

/* Through mirrors and glass. */
enum { MAX_GUIDE_BOUNCES = 8 };

/* A ray that has met a surface which shows. */
typedef struct {
    Path path;
    SurfaceInteraction interaction;
    BsdfKind kind;
} Sighting;

/* False if the ray has left the scene, or has been sent on through a boundary. */
DEVICE bool sight_surface(const Wave *wave, uint32_t slot, Sighting *sighting, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    if (hit.primitive == NONE) {
        return false;
    }
    ShadeKind kind = kind_of_hit(wave, slot, hit, features);
    sighting->path = load_path(&wave->paths, slot, features);
    sighting->interaction = interaction_at_hit(wave, slot, &sighting->path, hit, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        go_straight_on(&sighting->path, &sighting->interaction);
        continue_path(wave, &sighting->path, pack_light_context(broadcast(0.0f)), features);
        return false;
    }
    sighting->kind = (BsdfKind)kind;
    return true;
}

DEVICE Vec3 albedo_of(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_METAL ? metal_fresnel(bsdf, 1.0f) : bsdf->color;
}

/* Only the stronger lobe is followed, so that the guides have no noise of their own. */
DEVICE void look_beyond(const Wave *wave, const Sighting *sighting, const Shading *shading,
                        uint32_t features)
{
    DeltaLobes lobes = delta_lobes(&shading->bsdf, shading->wo);
    Vec3 mirrored = vec3(-shading->wo.x, -shading->wo.y, shading->wo.z);
    bool passes = max_component(lobes.passed) > max_component(lobes.reflected);
    Path next =
        branch(&sighting->path, &sighting->interaction, shading, passes ? lobes.through : mirrored,
               passes ? shading->bsdf.color : lobes.reflected);
    continue_path(wave, &next, pack_light_context(broadcast(0.0f)), features);
}

/* For each path of the round. Its first lane takes the albedo and the object, and its second the
 * normal and the material. What lies beyond a mirror replaces the mirror, but not in the mattes. */
DEVICE void record_surface(const Wave *wave, uint32_t slot, uint32_t features)
{
    Sighting sighting;
    if (!sight_surface(wave, slot, &sighting, features)) {
        return;
    }
    const Path *path = &sighting.path;
    Vec4 *record = wave->radiance + (size_t)path->number * AOV_ACCUMULATORS;
    if (path->bounces == 0) {
        record[0].w = bits_float(sighting.interaction.point.surface->object_id);
        record[1].w = bits_float(sighting.interaction.point.surface->material_id);
    }
    if (!wave->film.guides) {
        return;
    }
    Shading shading = shading_at(&wave->scene, &sighting.interaction, negate(path->direction),
                                 sighting.kind, features);
    Vec3 albedo = mul(path->throughput, albedo_of(&shading.bsdf));
    record[0] = vec4(min3(albedo, broadcast(1.0f)), record[0].w);
    record[1] = vec4(shading.basis.z, record[1].w);
    if (bsdf_is_delta(&shading.bsdf) &&
        path->bounces < min_word(wave->settings.max_bounces, MAX_GUIDE_BOUNCES)) {
        look_beyond(wave, &sighting, &shading, features);
    }
}

/* For each pixel of the batch. */
DEVICE void accumulate_records(const Wave *wave, uint32_t i)
{
    const FilmPlanes *film = &wave->film;
    size_t place = batch_pixel(wave, i).place;
    const Vec4 *record = wave->radiance + (size_t)i * wave->batch.sample_count * AOV_ACCUMULATORS;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        if (film->guides) {
            add_to_sums(film->guides + 6 * place, xyz(record[0]));
            add_to_sums(film->guides + 6 * place + 3, xyz(record[1]));
        }
        if (film->mattes) {
            Matte *mattes = film->mattes + MATTE_KINDS * place;
            matte_add(mattes + MATTE_OBJECT, float_bits(record[0].w), 1);
            matte_add(mattes + MATTE_MATERIAL, float_bits(record[1].w), 1);
        }
        record += AOV_ACCUMULATORS;
    }
}

/* For each fresh path, of which a pixel has one. */
DEVICE void generate_center(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t number = fresh_number(wave, i);
    Camera pinhole = wave->settings.camera;
    pinhole.aperture = 0.0f;
    Vec2 film = pixel_center(&wave->settings, path_pixel(wave, number).number);
    start_path(wave, i, camera_ray(&pinhole, film, vec2(0.0f, 0.0f)), features);
    PixelCenter nothing = {NO_DEPTH, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f}};
    wave->film.centers[path_pixel(wave, number).place] = nothing;
}

/* A panorama has no one axis. */
DEVICE float depth_of(const Camera *camera, Vec3 position)
{
    Vec3 offset = sub(position, camera->position);
    return camera->projection == PROJECTION_EQUIRECTANGULAR ? length_any(offset)
                                                            : -dot(offset, camera->axes.z);
}

/* For each path of the round. */
DEVICE void record_center(const Wave *wave, uint32_t slot, uint32_t features)
{
    Sighting sighting;
    if (!sight_surface(wave, slot, &sighting, features)) {
        return;
    }
    const SurfacePoint *point = &sighting.interaction.point;
    Vec3 position = point->contact.position;
    Vec2 uv = patch_of_hit(&wave->scene, point->surface, sighting.interaction.hit, features).uv;
    PixelCenter center = {depth_of(&wave->settings.camera, position),
                          {position.x, position.y, position.z},
                          {uv.x, uv.y}};
    wave->film.centers[path_pixel(wave, sighting.path.number).place] = center;
}
