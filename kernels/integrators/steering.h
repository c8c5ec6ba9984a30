/* Some of a window's light is beyond the reach of light samples: the sky behind glass that stops
 * shadow rays, and the lit ground outside. So a light guide may send a share of the paths
 * themselves toward its portals, in place of their BSDF samples. The two ways are combined by
 * one-sample MIS, which is unbiased whatever a path then meets. */
#pragma once

#include "kernels/integrators/bounce.h"
#include "kernels/light/guide.h"
#include "kernels/material/scattering.h"

DEVICE bool steers_paths(const SceneView *scene, uint32_t features)
{
    return (features & FEATURE_LIGHT_GUIDE) && scene->lights.guide.steering_cdfs;
}

/* Gives the sample that continues the path, which may be the BSDF's own, reweighted. It keeps the
 * BSDF's pdf, which is what the bounce's light samples were weighted against. `is_steered` says
 * whether it was drawn from a portal. */
DEVICE BsdfSample steer_toward_portals(const LightGuide *guide,
                                       const SurfaceInteraction *interaction,
                                       const BounceDraw *draw, BsdfSample sample, bool *is_steered)
{
    LightSampleContext context = light_context_at(interaction);
    const uint32_t *cdfs = guide->steering_cdfs + cell_offset(guide, context);
    float bsdf_rate = 1.0f - total_rate(guide, cdfs);
    float u = draw->light.choice;
    uint32_t source = choose_source(guide, cdfs, 0, &u);
    *is_steered = source != NONE;
    if (*is_steered) {
        const Portal *portal = guide->portals + (source - guide->first_portal);
        Vec3 wi = portal_sample(portal, context.position, draw->direction);
        BsdfEval eval = interaction_eval(interaction, wi);
        BsdfSample steered = {wi, broadcast(0.0f), eval.pdf, SCATTER_REFLECTION};
        if (!(eval.pdf > 1e-20f)) {
            return steered;
        }
        sample = steered;
        sample.weight = scale(eval.value, quick_inverse(eval.pdf));
    }
    float ratio = 0.0f;
    if (sample.pdf > 0.0f) {
        float pdf = portals_pdf(guide, cdfs, context.position, sample.wi, source);
        ratio = quick_divide(pdf, sample.pdf);
    }
    sample.weight = scale(sample.weight, quick_inverse(bsdf_rate + ratio));
    return sample;
}
