/* The filtered AOVs: the denoiser's guides (albedo and normal), and the Cryptomatte ids. They have
 * rounds of their own, so a film that asks for none pays nothing. The camera rays and their random
 * numbers are those of the image. */
#pragma once

#include "kernels/bsdf/bsdf.h"
#include "kernels/bsdf/delta_lobes.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/sort.h"

/* The delta bounces that the guides follow. */
enum { MAX_GUIDE_BOUNCES = 8 };

DEVICE Vec3 albedo_of(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_METAL ? metal_fresnel(bsdf, 1.0f)
                                    : lerp3(bsdf->color, bsdf->metal_color, bsdf->metallic);
}

/* The choice is not random, so that the guides have no noise of their own. */
DEVICE void follow_stronger_lobe(const Wave *wave, const Path *path,
                                 const SurfaceInteraction *interaction, uint32_t features)
{
    Vec3 wo = interaction->wo;
    DeltaLobes lobes = delta_lobes(&interaction->bsdf, wo);
    Vec3 mirrored = vec3(-wo.x, -wo.y, wo.z);
    bool transmits = max_component(lobes.transmitted) > max_component(lobes.reflected);
    Path next = spawn_delta_ray(path, interaction, transmits ? lobes.transmitted_wi : mirrored,
                                !transmits, transmits ? interaction->bsdf.color : lobes.reflected);
    continue_path(wave, &next, no_light_context(), features);
}

/* For each path of the round. What lies beyond a delta BSDF replaces it in the guides, but not in
 * the mattes. */
DEVICE void record_surface(const Wave *wave, uint32_t slot, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    if (hit.primitive == NONE) {
        return;
    }
    ShadeKind kind = class_of_hit(wave, slot, hit, features).kind;
    Path path = load_path(&wave->paths, slot, features);
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, &path, hit, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        skip_intersection(&path, &interaction);
        continue_path(wave, &path, no_light_context(), features);
        return;
    }
    Accumulator *record = wave->accumulators + (size_t)path.number * AOV_ACCUMULATORS;
    if (path.bounces == 0) {
        record[AOV_ALBEDO_AND_OBJECT].matte_id = interaction.surface->object_id;
        record[AOV_NORMAL_AND_MATERIAL].matte_id = interaction.surface->material_id;
    }
    if (!wave->film.guides) {
        return;
    }
    interaction_set_bsdf(&interaction, &wave->scene, negate(path.direction), kind, features);
    Vec3 albedo = mul(path.throughput, albedo_of(&interaction.bsdf));
    record[AOV_ALBEDO_AND_OBJECT].sum = min3(albedo, broadcast(1.0f));
    record[AOV_NORMAL_AND_MATERIAL].sum = interaction.frame.z;
    if (bsdf_is_delta(&interaction.bsdf) &&
        path.bounces < min_word(wave->settings.max_bounces, MAX_GUIDE_BOUNCES)) {
        follow_stronger_lobe(wave, &path, &interaction, features);
    }
}
