/* The sky behind solid or rough glass, which stops shadow rays. A light guide sends a share of the
 * paths themselves toward such windows, in place of their BSDF samples. The two ways are combined
 * by one-sample MIS, so whatever the glass then does to a path, the estimate is unbiased. */
#pragma once

#include "kernels/integrators/bounce.h"
#include "kernels/light/guide.h"
#include "kernels/material/scattering.h"

DEVICE bool has_glazed_portals(const SceneView *scene, uint32_t features)
{
    return (features & FEATURE_LIGHT_GUIDE) && scene->lights.guide.glazing_cdfs;
}

/* Gives the sample that continues the path, which may be the BSDF's own, reweighted. It keeps the
 * BSDF's pdf, which is what the bounce's light samples were weighted against. `is_steered` says
 * whether it was drawn from a portal. */
DEVICE BsdfSample steer_toward_glazing(const LightGuide *guide,
                                       const SurfaceInteraction *interaction,
                                       const BounceDraw *draw, BsdfSample sample, bool *is_steered)
{
    LightSampleContext context = light_context_at(interaction);
    const uint32_t *cdfs = guide->glazing_cdfs + cell_offset(guide, context);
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
