/* Where a path enters a shape for a subsurface walk, and where it leaves. The walk costs one
 * bounce, which is counted as it leaves; kernels/wavefront/subsurface.h has what lies between. */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/material/resolve.h"
#include "kernels/medium/subsurface.h"

DEVICE bool enters_subsurface(const Bsdf *bsdf, BsdfSample scatter)
{
    return bsdf->subsurface > 0.0f && scatter.event == SCATTER_SUBSURFACE;
}

/* A walk starts a rounding error under the surface. A mean free path that is not well above that
 * would come out too dark, and one that short looks like none. */
DEVICE void begin_random_walk(const Wave *wave, Path *path, const SurfaceInteraction *interaction,
                              BsdfSample scatter, uint32_t features)
{
    const Bsdf *bsdf = &interaction->bsdf;
    float shortest = maxf(64.0f * interaction->point.error_bound, 1e-9f);
    Medium medium =
        subsurface_medium(bsdf->color, max3(bsdf->subsurface_radius, broadcast(shortest)));
    path->origin = offset_ray_origin(interaction->point, negate(interaction->point.normal));
    path->direction = scatter.wi;
    path->throughput = mul(path->throughput, scatter.weight);
    float strongest = max_component(path->throughput);
    SubsurfaceWalk walk = {medium.absorption, 0.5f * strongest, medium.scattering, 1,
                           2.0f * interaction->point.error_bound};
    if (strongest > 0.0f) {
        continue_random_walk(wave, path, walk, features);
    }
}

/* A walk leaves diffusely. That is shaded as a white matte surface, which the path has just hit
 * from outside. Its maps tilt the normal as usual. */
DEVICE void interaction_at_exit(SurfaceInteraction *interaction, const Wave *wave, Path *path,
                                Hit hit, uint32_t features)
{
    const SceneView *scene = &wave->scene;
    /* The hit's t stands for how much space is empty above it, which gathering photons needs. */
    hit.t = features & FEATURE_PHOTONS ? wave->photons.radius : 0.0f;
    interaction_init(interaction, scene, hit, features);
    const Surface *surface = interaction->surface;
    uint32_t seed = ray_seed(wave, path->number, path->steps);
    interaction->texture_context = texture_context_at(scene, surface, hit, features);
    interaction->material = scene->materials + material_of_hit(scene, surface, hit, seed, features);
    interaction->is_entering = true;
    interaction->outside_ior = 1.0f;
    path->direction = negate(interaction->point.normal);
    path->pdf = 0.0f;
    interaction_set_bsdf(interaction, scene, interaction->point.normal, SHADE_DIFFUSE, features);
    interaction->bsdf.color = broadcast(1.0f);
}
