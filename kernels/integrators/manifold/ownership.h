/* Which light is left to manifold sampling, so that none is counted twice.
 *
 * A specular chain is a run of reflections and refractions at smooth solid glass, which starts at a
 * rough bounce and may pass null boundaries and thin glass. Manifold sampling finds all the light
 * that sharp lights send along such chains, so a BSDF sample that follows one ignores them. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/wavefront/path.h"

/* The seeds that lead to longer chains are too few to be worth seeking. */
enum { MAX_CHAIN_LENGTH = 12 };

/* The interaction has its BSDF. */
DEVICE bool is_chain_vertex(const SurfaceInteraction *interaction)
{
    const Bsdf *bsdf = &interaction->bsdf;
    return has_glass(bsdf) && (interaction->surface->flags & SURFACE_SMOOTH_GLASS) && !bsdf->thin &&
           ggx_is_delta(bsdf->roughness) && !bsdf->has_clearcoat_normal;
}

/* A chain stands for a light sample, so it also decides whether shadowless shapes are seen. */
DEVICE bool tracks_chains(uint32_t features)
{
    return features & (FEATURE_MANIFOLDS | FEATURE_SHADOWLESS);
}

/* The pdf that a path has once a delta lobe has scattered it; 0 unless it is then in a chain. */
DEVICE float chain_pdf_after_delta(const Path *path, const SurfaceInteraction *interaction)
{
    float longer = (path->pdf > 0.0f ? IN_CHAIN : path->pdf) - 1.0f;
    bool goes_on = is_in_chain(longer + 1.0f) && longer >= IN_CHAIN - (float)MAX_CHAIN_LENGTH;
    return goes_on && is_chain_vertex(interaction) ? longer : 0.0f;
}

/* Shadow rays stop at a false intersection, so no light sample competes with a path beyond it. With
 * smooth glass, it starts a chain that has no vertex yet. */
DEVICE float pdf_after_false_intersection(const Path *path, const Surface *surface,
                                          uint32_t features)
{
    bool starts_chain =
        tracks_chains(features) && path->pdf > 0.0f && (surface->flags & SURFACE_SMOOTH_GLASS);
    return starts_chain ? IN_CHAIN : minf(path->pdf, 0.0f);
}

/* No chain hits a shadowless emitter, so manifold sampling must find it whatever its size. */
DEVICE bool is_sharp_emission(const SceneView *scene, const Surface *surface, Vec3 radiance)
{
    return average(radiance) > scene->glass.sharp_emission || (surface->flags & SURFACE_SHADOWLESS);
}

DEVICE bool is_sharp_distant(const DistantLight *light, Vec3 radiance)
{
    return light->sharp_weight > 0.0f && average(radiance) > light->sharp_radiance;
}

DEVICE bool leaves_sharp_lights(const Path *path, uint32_t features)
{
    return (features & FEATURE_MANIFOLDS) && is_in_chain(path->pdf);
}

/* For the round's path in `slot`, at a point that takes a light sample. */
DEVICE void queue_receiver(const Wave *wave, uint32_t slot, LightSampleContext context,
                           float retreat)
{
    Receiver receiver = {context.position, slot, context.normal, retreat};
    uint32_t index = claim_slot(&wave->counts->manifold[MANIFOLD_AIM].value);
    wave->manifold.receivers[index] = receiver;
}

/* The end of a subsurface walk and a shadow catcher are shaded as white matte, at a hit that is not
 * the round's. This puts it in `slot`, where manifold sampling will look for it. */
DEVICE void store_matte_receiver(const Wave *wave, uint32_t slot, Path path,
                                 const SurfaceInteraction *interaction, uint32_t features)
{
    if (features & FEATURE_MANIFOLDS) {
        path.pdf = ON_WHITE_MATTE;
        store_path(&wave->paths, slot, &path, features);
        store_hit(&wave->hits, slot, interaction->hit, features);
        wave->hits.material[slot] = (uint32_t)(interaction->material - wave->scene.materials);
    }
}
