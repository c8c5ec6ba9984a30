/* A BSDF is a sum of lobes, and is sampled by choosing one lobe and sampling that. A delta lobe's
 * sample carries its own weight. A rough lobe's is weighted afterwards by the value and pdf of all
 * the rough lobes together, which is one-sample MIS with the balance heuristic. */
#pragma once

#include "kernels/bsdf/ggx.h"
#include "kernels/bsdf/scatter.h"

DEVICE BsdfEval make_bsdf_eval(Vec3 value, float pdf)
{
    BsdfEval result = {value, pdf};
    return result;
}

DEVICE BsdfEval zero_bsdf_eval(void)
{
    return make_bsdf_eval(broadcast(0.0f), 0.0f);
}

/* Adds a part that scatters `share` of the light, and is chosen with `probability`. */
DEVICE BsdfEval add_part(BsdfEval sum, BsdfEval part, float share, float probability)
{
    return make_bsdf_eval(add_scaled(sum.value, part.value, share),
                          fmaf(part.pdf, probability, sum.pdf));
}

DEVICE Vec3 other_side(Vec3 w)
{
    return vec3(w.x, w.y, -w.z);
}

DEVICE ScatterEvent event_toward(Vec3 wi)
{
    return wi.z > 0.0f ? SCATTER_REFLECTION : SCATTER_TRANSMISSION;
}

DEVICE LobeSample delta_lobe_sample(Vec3 wi, Vec3 weight)
{
    LobeSample sampled = {wi, weight, false, event_toward(wi)};
    return sampled;
}

DEVICE LobeSample sample_mirror(Vec3 wo, Vec3 weight)
{
    return delta_lobe_sample(vec3(-wo.x, -wo.y, wo.z), weight);
}

/* A microfacet can send light to the wrong side of the surface, where the path ends. */
DEVICE LobeSample rough_lobe_sample(Vec3 wi, bool is_on_its_side)
{
    LobeSample sampled = {wi, broadcast(0.0f), is_on_its_side, event_toward(wi)};
    return sampled;
}

/* At low roughness the multiple-scattering lobe lies near the horizon, where cosine sampling would
 * give weights in the thousands. So this share of its samples is drawn at grazing angles. */
DEVICE float grazing_probability(float roughness)
{
    return maxf(fmaf(-2.0f, roughness, 1.0f), 0.0f);
}

/* The multiple-scattering lobe returns the energy that single-scattering GGX loses. */
DEVICE LobeSample sample_multiscatter(float roughness, Vec2 u)
{
    bool grazes = choose(&u.x, grazing_probability(roughness));
    float height = grazes ? square(1.0f - u.x) : quick_sqrt(1.0f - u.x);
    float sine = sine_from_cosine(height);
    Vec2 around = sample_circle(u.y);
    return rough_lobe_sample(vec3(sine * around.x, sine * around.y, height), true);
}

DEVICE float multiscatter_pdf(float roughness, Vec3 wi)
{
    float height = fabsf(wi.z);
    float grazing = 0.25f * quick_inverse_sqrt(maxf(height, 1e-20f));
    return INV_PI * lerpf(height, grazing, grazing_probability(roughness));
}

/* A GGX lobe that only reflects. */
DEVICE LobeSample sample_glossy(GgxAlpha alpha, Vec3 wo, Vec2 u)
{
    Vec3 wi = reflect(wo, ggx_sample_normal(alpha, wo, ggx_cap_bound(alpha, wo), u));
    return rough_lobe_sample(wi, wi.z > 0.0f);
}

DEVICE MicrofacetEval glossy_eval(GgxAlpha alpha, Vec3 wo, Vec3 wi)
{
    return ggx_reflection(alpha, wo, wi, ggx_cap_bound(alpha, wo));
}
