/* One step of a photon: it is stored where it lands, and goes on by Russian roulette with about the
 * power that it came with. */
#pragma once

#include "kernels/bsdf/thin_sheet.h"
#include "kernels/integrators/bounce.h"
#include "kernels/integrators/photon/history.h"
#include "kernels/integrators/subsurface.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/light/area_light.h"
#include "kernels/material/scattering.h"
#include "kernels/wavefront/sort.h"
#include "kernels/wavefront/subsurface.h"

DEVICE void deposit_photon(const Wave *wave, const Path *path,
                           const SurfaceInteraction *interaction)
{
    Vec3 normal = interaction->facing_normal;
    uint32_t label =
        pack_photon_label(path->bounces - 1, photon_history(path) & PHOTON_DELTA_CHAIN, normal);
    /* gather_photons's shadow ray will end here, and must not touch the surface. */
    HitPoint point = interaction->point;
    Vec3 position = add_scaled(point.position, normal,
                               fmaf(1e-3f, wave->photons.radius, 2.0f * point.error_bound));
    Photon photon = {{position, pack_direction(negate(path->direction))},
                     {path->throughput, label}};
    store_photon(&wave->photons, photon);
}

/* A PHOTON_HEAVY photon that happened to bounce onto the target would be a firefly. So it samples
 * the target's cone half of the time, and the BSDF otherwise, weighted by one-sample MIS. */
DEVICE BsdfSample sample_toward_target(const PhotonTarget *target, Vec3 position,
                                       const SurfaceInteraction *interaction, BounceDraw draw)
{
    Vec3 offset = sub(target->center, position);
    float versine = maxf(sphere_versine(offset, target->radius), 1e-6f);
    Basis toward = basis_from_normal(normalize(offset));
    bool is_aimed = choose(&draw.lobe, 0.5f);
    BsdfSample sample = interaction_sample(interaction, draw.lobe, draw.direction);
    if (!is_aimed && sample.pdf == 0.0f) {
        sample.weight = scale(sample.weight, 2.0f);
        return sample;
    }
    sample.wi = is_aimed ? from_local(toward, sample_cone(draw.direction, versine)) : sample.wi;
    sample.event = dot(sample.wi, interaction->facing_normal) > 0.0f ? SCATTER_REFLECTION
                                                                     : SCATTER_TRANSMISSION;
    Vec3 chord = sub(sample.wi, toward.z);
    bool is_in_cone = is_aimed || dot(chord, chord) < 2.0f * versine;
    BsdfEval scatter = interaction_eval(interaction, sample.wi);
    sample.pdf = 0.5f * (scatter.pdf + (is_in_cone ? cone_pdf(versine) : 0.0f));
    sample.weight = scale(scatter.value, quick_inverse(maxf(sample.pdf, 1e-20f)));
    return sample;
}

DEVICE void bounce_photon(const Wave *wave, Path *path, const SurfaceInteraction *interaction)
{
    BounceDraw draw = draw_bounce(wave, path);
    uint32_t history = photon_history(path);
    bool aims = (history & PHOTON_HEAVY) && !bsdf_is_delta(&interaction->bsdf);
    BsdfSample scatter = aims ? sample_toward_target(&wave->photons.target,
                                                     interaction->point.position, interaction, draw)
                              : interaction_sample(interaction, draw.lobe, draw.direction);
    if (enters_subsurface(&interaction->bsdf, scatter)) {
        begin_random_walk(wave, path, interaction, scatter, 0);
        return;
    }
    Vec3 power = mul(path->throughput, scatter.weight);
    if (!passes_thin_glass(&interaction->bsdf, scatter)) {
        power = scale(power,
                      shading_normal_correction(interaction, negate(path->direction), scatter.wi));
        history = PHOTON_SCATTERED | (scatter.pdf > 0.0f ? 0 : history);
        path->bounces++;
    } else if (history & PHOTON_SCATTERED) {
        /* As in the path tracer, thin glass costs a bounce except on the segment from the light,
         * which a shadow ray would take. */
        path->bounces++;
    }
    float probability =
        minf(quick_divide(max_component(power), max_component(path->throughput)), 1.0f);
    /* Roulette would make the survivors heavy again. */
    probability = aims && probability > 0.0f ? 1.0f : probability;
    if (path->bounces <= wave->settings.max_bounces && draw.roulette < probability) {
        *path = spawn_ray(path, interaction, scatter.wi, true);
        path->throughput = scale(power, quick_inverse(probability));
        set_photon_history(path, history);
        continue_path(wave, path, no_light_context(), 0);
    }
}

/* Through a null boundary or a shadowless surface. A photon is never inside the second kind. */
DEVICE void pass_photon(const Wave *wave, Path *path, const SurfaceInteraction *interaction)
{
    skip_intersection(path, interaction);
    path->volume_stack =
        without_shadowless(wave->scene.volumes, path->volume_stack, FEATURE_SHADOWLESS);
    continue_path(wave, path, no_light_context(), 0);
}

/* A photon that leaves a walk is not stored there, since it is on its way out. */
DEVICE void walk_photon(const Wave *wave, uint32_t slot, const Path *path, uint32_t features)
{
    uint32_t walk_features = features & ~(FEATURE_TRANSIENT | FEATURE_LAYERS);
    Walker walker = walk_inside(wave, slot, *path, walk_features);
    if (end_round_of_walk(wave, &walker, walk_features)) {
        SurfaceInteraction interaction;
        interaction_at_exit(&interaction, wave, &walker.path, walker.hit, features);
        set_photon_history(&walker.path, PHOTON_SCATTERED);
        bounce_photon(wave, &walker.path, &interaction);
    }
}

/* For each photon of the round. Those in a laser's beam have a pass of their own. */
DEVICE void scatter_photon(const Wave *wave, uint32_t slot, uint32_t features)
{
    if (wave->lasers.count > 0 && is_beam_photon(wave, slot)) {
        return;
    }
    ShadeKind kind = classify_path(wave, slot, features).kind;
    Path path = load_path(&wave->paths, slot, features);
    if (kind == SHADE_MISS || !(max_component(path.throughput) > 0.0f)) {
        return;
    }
    if ((features & FEATURE_SUBSURFACE) && kind == SHADE_SUBSURFACE) {
        walk_photon(wave, slot, &path, features);
        return;
    }
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, &path, load_hit(&wave->hits, slot, features),
                          features);
    bool is_shadowless = interaction.surface->flags & SURFACE_SHADOWLESS;
    if (kind == SHADE_NULL_BOUNDARY || !interaction.material) {
        /* Shadow rays stop at a false intersection, and BSDF samples cannot hit a delta light. So
         * beyond one, even direct light from a delta light must come from the photons. */
        bool is_hidden_from_paths =
            !interaction.material && !is_shadowless && (photon_history(&path) & PHOTON_DELTA_CHAIN);
        if (is_hidden_from_paths) {
            set_photon_history(&path, PHOTON_SCATTERED | PHOTON_DELTA_CHAIN);
        }
        pass_photon(wave, &path, &interaction);
        return;
    }
    set_bsdf_for_path(&interaction, wave, &path, kind, features);
    interaction.bsdf.importance = true;
    if ((photon_history(&path) & PHOTON_SCATTERED) && !bsdf_is_delta(&interaction.bsdf)) {
        deposit_photon(wave, &path, &interaction);
    }
    if (is_shadowless) {
        pass_photon(wave, &path, &interaction);
    } else {
        bounce_photon(wave, &path, &interaction);
    }
}
