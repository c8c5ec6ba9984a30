/* One step of a laser's beam. Where it could go several ways, it takes one at random. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/integrators/bounce.h"
#include "kernels/integrators/laser/vertex.h"
#include "kernels/integrators/photon/history.h"
#include "kernels/material/scattering.h"

/* Between perfect mirrors it would never end. */
enum { MAX_BEAM_STEPS = 1024 };

/* On a surface that has rough lobes too, such as plastic, this share of the beams go on at most. */
#define MAX_DELTA_SHARE 0.75f

DEVICE void store_spot(const Wave *wave, const PathVertex *spot, uint32_t features)
{
    uint32_t number = spot->path.number;
    store_path(&wave->spots.beams, number, &spot->path, features);
    store_hit(&wave->spots.hits, number, spot->hit, features);
    if ((features & FEATURE_SORTING) && spot->kind != SHADE_MEDIUM) {
        wave->spots.hits.material[number] = spot->hits->material[spot->slot];
    }
}

/* From here on it is like a point light's photon. The delta lobes' light has stayed in the beam. */
DEVICE void emit_photon_from_spot(const Wave *wave, const Path *beam,
                                  const SurfaceInteraction *interaction, BounceDraw draw)
{
    BsdfSample scatter = interaction_sample(interaction, draw.lobe, draw.direction);
    if (scatter.pdf > 0.0f) {
        float correction =
            shading_normal_correction(interaction, negate(beam->direction), scatter.wi);
        Path photon = spawn_ray(beam, interaction, scatter.wi, true);
        photon.throughput = mul(beam->throughput, scale(scatter.weight, correction));
        set_photon_history(&photon, PHOTON_DELTA_CHAIN);
        continue_path(wave, &photon, no_light_context(), 0);
    }
}

DEVICE float delta_albedo(DeltaLobes lobes)
{
    return average(lobes.reflected) + average(lobes.transmitted) + lobes.clearcoat;
}

/* Chooses a lobe in proportion to its weight. */
DEVICE Path follow_delta_lobe(const Path *beam, const SurfaceInteraction *interaction,
                              DeltaLobes lobes, float u)
{
    float total = delta_albedo(lobes);
    bool transmits = u * total < average(lobes.transmitted);
    Vec3 wo = interaction->wo;
    Vec3 wi = transmits ? lobes.transmitted_wi : vec3(-wo.x, -wo.y, wo.z);
    Vec3 weight = transmits ? lobes.transmitted : lobes.reflected;
    if (!transmits && (1.0f - u) * total < lobes.clearcoat) {
        wi = reflect(wo, interaction->bsdf.clearcoat_normal);
        weight = broadcast(lobes.clearcoat);
    }
    weight = scale(weight, quick_divide(total, maxf(average(weight), 1e-20f)));
    Path next = spawn_delta_ray(beam, interaction, wi, !transmits, weight);
    next.bounces = beam->bounces;
    next.pdf = beam->pdf;
    return next;
}

/* True if the beam goes on, and false if this is its spot. */
DEVICE bool scatter_beam(const Wave *wave, PathVertex *vertex, uint32_t features)
{
    Path *beam = &vertex->path;
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, vertex->slot, beam, vertex->hit, features);
    if (vertex->kind == SHADE_NULL_BOUNDARY) {
        skip_intersection(beam, &interaction);
        return true;
    }
    set_bsdf_for_laser(&interaction, &wave->scene, vertex, true, features);
    disperse_for_path(&interaction, wave, beam);
    DeltaLobes lobes = delta_lobes(&interaction.bsdf, interaction.wo);
    float share =
        bsdf_is_delta(&interaction.bsdf) ? 1.0f : minf(delta_albedo(lobes), MAX_DELTA_SHARE);
    BounceDraw draw = draw_bounce(wave, beam);
    bool goes_on = choose(&draw.light.choice, share);
    beam->throughput = scale(beam->throughput, quick_inverse(goes_on ? share : 1.0f - share));
    if (goes_on) {
        *beam = follow_delta_lobe(beam, &interaction, lobes, draw.light.choice);
    } else if (wave->lasers.emits_photons) {
        emit_photon_from_spot(wave, beam, &interaction, draw);
    }
    return goes_on;
}

/* For each path of the round. */
DEVICE void advance_beam(const Wave *wave, uint32_t slot, uint32_t features)
{
    bool emits_photons = wave->lasers.emits_photons;
    if (emits_photons && !is_beam_photon(wave, slot)) {
        return;
    }
    PathVertex vertex = next_vertex(wave, slot, features);
    if (vertex.kind == SHADE_MISS || !(max_component(vertex.path.throughput) > 0.0f) ||
        vertex.path.steps > MAX_BEAM_STEPS) {
        return;
    }
    if (vertex.kind != SHADE_MEDIUM && scatter_beam(wave, &vertex, features)) {
        continue_path(wave, &vertex.path, no_light_context(), features);
    } else if (!emits_photons) {
        store_spot(wave, &vertex, features);
    }
}
