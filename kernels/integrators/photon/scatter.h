/* One step of a photon: it is stored where it lands, and goes on by Russian roulette with about the
 * power that it came with. */
#pragma once

#include "kernels/integrators/bounce.h"
#include "kernels/integrators/photon/emit.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/sort.h"

DEVICE void leave_photon(const Wave *wave, const Path *path, const SurfaceInteraction *interaction,
                         Vec3 normal)
{
    uint32_t label = (path->bounces - 1) | coarse_normal_bits(pack_direction(normal));
    label |= (uint32_t)path->pdf & PHOTON_STILL_SHARP ? PHOTON_SHARP_CAUSTIC : 0;
    /* A short shadow ray will end here, and must not touch the surface. */
    HitPoint contact = interaction->point.contact;
    Vec3 place = add_scaled(contact.position, normal,
                            fmaf(1e-3f, wave->photons.radius, 2.0f * contact.error_bound));
    Photon photon = {vec4(place, bits_float(pack_direction(negate(path->direction)))),
                     vec4(path->throughput, bits_float(label))};
    store_photon(&wave->photons, photon);
}

/* A shading normal makes a material differ for light and for sight. Veach, "Non-symmetric
 * Scattering in Light Transport Algorithms", 1996. */
DEVICE float tilt_correction(const Shading *shading, Vec3 wo, Vec3 wi)
{
    if (!shading->is_tilted) {
        return 1.0f;
    }
    float tilted = dot(wo, shading->basis.z) * dot(wi, shading->normal);
    float plain = dot(wo, shading->normal) * dot(wi, shading->basis.z);
    return quick_divide(fabsf(tilted), maxf(fabsf(plain), 1e-3f));
}

/* A heavy photon that bounced onto the target by luck would be a firefly there. So half of them are
 * sent at it on purpose, and all that arrive are light. */
DEVICE BsdfSample sample_toward_target(const PhotonTarget *target, Vec3 position,
                                       const Shading *shading, BounceDraw draw)
{
    Vec3 offset = sub(target->center, position);
    float versine = maxf(sphere_versine(offset, target->radius), 1e-6f);
    Basis toward = basis_from_normal(normalize(offset));
    bool is_aimed = choose(&draw.lobe, 0.5f);
    BsdfSample sample = shading_sample(shading, draw.lobe, draw.direction);
    if (!is_aimed && sample.pdf == 0.0f) {
        sample.weight = scale(sample.weight, 2.0f);
        return sample;
    }
    sample.wi = is_aimed ? from_local(toward, sample_cone(draw.direction, versine)) : sample.wi;
    Vec3 chord = sub(sample.wi, toward.z);
    bool is_in_cone = is_aimed || dot(chord, chord) < 2.0f * versine;
    BsdfEval scatter = shading_eval(shading, sample.wi);
    sample.pdf = 0.5f * (scatter.pdf + (is_in_cone ? cone_pdf(versine) : 0.0f));
    sample.weight = scale(scatter.value, quick_inverse(maxf(sample.pdf, 1e-20f)));
    return sample;
}

DEVICE void bounce_photon(const Wave *wave, Path *path, const SurfaceInteraction *interaction,
                          const Shading *shading)
{
    BounceDraw draw = draw_bounce(wave, path);
    uint32_t history = (uint32_t)path->pdf;
    bool aims = (history & PHOTON_HEAVY) && !bsdf_is_delta(&shading->bsdf);
    BsdfSample scatter =
        aims ? sample_toward_target(&wave->photons.target, interaction->point.contact.position,
                                    shading, draw)
             : shading_sample(shading, draw.lobe, draw.direction);
    Vec3 power = mul(path->throughput, scatter.weight);
    if (!is_window(&shading->bsdf) || dot(scatter.wi, shading->normal) > 0.0f) {
        power = scale(power, tilt_correction(shading, negate(path->direction), scatter.wi));
        history = PHOTON_SCATTERED | (scatter.pdf > 0.0f ? 0 : history);
        path->bounces++;
    } else if (history & PHOTON_SCATTERED) {
        /* As under path, a window is free only on the leg that a shadow ray would take. */
        path->bounces++;
    }
    float chance = minf(quick_divide(max_component(power), max_component(path->throughput)), 1.0f);
    /* Roulette would make the survivors heavy again. */
    chance = aims && chance > 0.0f ? 1.0f : chance;
    if (path->bounces <= wave->settings.max_bounces && draw.survival < chance) {
        RayOrigin from = spawn_ray(path, interaction, scatter.wi, true);
        path->origin = from.origin;
        path->volume_stack = from.volume_stack;
        path->direction = scatter.wi;
        path->throughput = scale(power, quick_inverse(chance));
        path->pdf = (float)history;
        continue_path(wave, path, pack_light_context(broadcast(0.0f)), 0);
    }
}

/* For each photon of the round. */
DEVICE void scatter_photon(const Wave *wave, uint32_t slot, uint32_t features)
{
    ShadeKind kind = classify_path(wave, slot, features);
    Path path = load_path(&wave->paths, slot, features);
    if (kind == SHADE_MISS || !(max_component(path.throughput) > 0.0f)) {
        return;
    }
    SurfaceInteraction interaction =
        interaction_at_hit(wave, slot, &path, load_hit(&wave->hits, slot, features), features);
    if (kind == SHADE_NULL_BOUNDARY || !interaction.material) {
        /* Shadow rays stop at a surface that is overruled. Camera paths cross it, but find no sharp
         * light. */
        bool is_lost_to_paths = !interaction.material && ((uint32_t)path.pdf & PHOTON_STILL_SHARP);
        path.pdf = is_lost_to_paths ? (float)(PHOTON_SCATTERED | PHOTON_STILL_SHARP) : path.pdf;
        go_straight_on(&path, &interaction);
        continue_path(wave, &path, pack_light_context(broadcast(0.0f)), 0);
        return;
    }
    Shading shading =
        shading_at(&wave->scene, &interaction, negate(path.direction), (BsdfKind)kind, features);
    shading.bsdf.importance = true;
    shading.gain = 1.0f;
    if (((uint32_t)path.pdf & PHOTON_SCATTERED) && !bsdf_is_delta(&shading.bsdf)) {
        leave_photon(wave, &path, &interaction, shading.normal);
    }
    bounce_photon(wave, &path, &interaction, &shading);
}
