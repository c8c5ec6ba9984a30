/* Single-scattering microfacet reflection and refraction, with the GGX (Trowbridge-Reitz)
 * distribution. Fresnel terms are left to the caller.
 *
 * Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
 * Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", 2014. */
#pragma once

#include "kernels/sampling/distributions.h"

typedef struct {
    float value;  /* the BSDF times |wi.z|, without the Fresnel term */
    float pdf;    /* of wi, without the choice between reflection and refraction */
    float cosine; /* between wo and the facet's normal, for the Fresnel term */
} MicrofacetEval;

/* The distribution's widths, or alphas, along the shading frame's x and y. */
typedef struct {
    float x;
    float y;
    float aspect; /* y / x */
} GgxAlpha;

DEVICE GgxAlpha ggx_alpha(float roughness)
{
    GgxAlpha alpha = {square(roughness), square(roughness), 1.0f};
    return alpha;
}

/* As in KHR_materials_anisotropy. A lobe that has a width along x needs some along y too. */
DEVICE GgxAlpha ggx_anisotropic_alpha(float roughness, float anisotropy)
{
    if (anisotropy == 0.0f) {
        return ggx_alpha(roughness);
    }
    float across = maxf(square(roughness), 1e-4f);
    float along = lerpf(across, 1.0f, square(anisotropy));
    GgxAlpha alpha = {along, across, quick_divide(across, along)};
    return alpha;
}

/* D(normal). It is written with x and y, since 1 - z^2 would round to nothing across a narrow lobe.
 */
DEVICE float ggx_distribution(GgxAlpha alpha, Vec3 normal)
{
    float x = alpha.aspect * normal.x;
    float spread = fmaf(x, x, fmaf(normal.y, normal.y, square(alpha.y * normal.z)));
    return INV_PI * alpha.aspect * square(quick_divide(alpha.y, spread));
}

/* Into the space where the facets are distributed like those of a hemisphere. */
DEVICE Vec3 ggx_stretch(GgxAlpha alpha, Vec3 w)
{
    return vec3(alpha.x * w.x, alpha.y * w.y, w.z);
}

/* |w.z| (1 + 2 Lambda(w)), in Smith's terms. Unlike Lambda, it is finite at the horizon. */
DEVICE float ggx_extent(GgxAlpha alpha, Vec3 w)
{
    return length(ggx_stretch(alpha, w));
}

/* Samples the distribution of normals that are visible from wo (the VNDF). A hemisphere reflects wo
 * uniformly into a spherical cap, of which a `bound` below 1 leaves out the bottom. Dupuy and
 * Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023. */
DEVICE Vec3 ggx_sample_normal(GgxAlpha alpha, Vec3 wo, float bound, Vec2 u)
{
    Vec3 view = normalize(ggx_stretch(alpha, wo));
    Vec3 normal = add(view, sample_cone(u, fmaf(bound, view.z, 1.0f)));
    normal.z = maxf(normal.z, ULP);
    return normalize(ggx_stretch(alpha, normal));
}

/* The bound that leaves out the part of the cap that reflects below the horizon. Eto and Tokuyoshi,
 * "Bounded VNDF Sampling for Smith-GGX Reflections", 2023. */
DEVICE float ggx_cap_bound(GgxAlpha alpha, Vec3 wo)
{
    float span = square(1.0f + sine_from_cosine(wo.z));
    return quick_divide(fmaf(-alpha.y, alpha.y, 1.0f) * span, span + square(alpha.y * wo.z));
}

DEVICE Vec3 reflect(Vec3 wo, Vec3 normal)
{
    return add_scaled(negate(wo), normal, 2.0f * dot(wo, normal));
}

/* For wi.z > 0, with height-correlated masking. `bound` is that of the sampling. */
DEVICE MicrofacetEval ggx_reflection(GgxAlpha alpha, Vec3 wo, Vec3 wi, float bound)
{
    Vec3 normal = normalize(add(wo, wi));
    float density = 0.5f * ggx_distribution(alpha, normal);
    float extent_o = ggx_extent(alpha, wo);
    float extent_i = ggx_extent(alpha, wi);
    MicrofacetEval facet = {density * quick_divide(wi.z, fmaf(extent_o, wi.z, extent_i * wo.z)),
                            quick_divide(density, fmaf(bound, wo.z, extent_o)),
                            maxf(dot(wo, normal), 0.0f)};
    return facet;
}

/* G2(wo, wi) / G1(wo): of the facets that wo sees, the share that wi sees too. `independence` is 1
 * for height-correlated masking and shadowing, and 0 if the same facets block both rays. */
DEVICE float ggx_g2_over_g1(GgxAlpha alpha, Vec3 wo, Vec3 wi, float independence)
{
    float height = fabsf(wi.z);
    float extent_o = ggx_extent(alpha, wo);
    float hidden_o = height * (extent_o - wo.z);
    float hidden_i = wo.z * (ggx_extent(alpha, wi) - height);
    float hidden = fmaf(independence, minf(hidden_o, hidden_i), maxf(hidden_o, hidden_i));
    return quick_divide(height * (extent_o + wo.z), fmaf(2.0f * wo.z, height, hidden));
}

/* As eta nears 1 the two rays fall into one line, and the interface must vanish however rough it
 * is. From the index of water on, this is the usual height-correlated masking. */
DEVICE float ggx_refraction_independence(float eta)
{
    return minf(4.0f * (1.0f - minf(eta, quick_inverse(eta))), 1.0f);
}

/* For wi.z < 0 and eta other than 1, sampled with a bound of 1. The value is for importance. */
DEVICE MicrofacetEval ggx_refraction(GgxAlpha alpha, Vec3 wo, Vec3 wi, float eta)
{
    Vec3 sum = add_scaled(wo, wi, eta);
    float inverse_length = quick_inverse_sqrt(dot(sum, sum));
    Vec3 normal = scale(sum, copysignf(inverse_length, sum.z));
    float cosine_o = dot(wo, normal);
    float cosine_i = -dot(wi, normal);
    MicrofacetEval facet = {0.0f, 0.0f, 1.0f};
    if (cosine_o > 0.0f && cosine_i > 0.0f) {
        float visible = quick_divide(2.0f * cosine_o, ggx_extent(alpha, wo) + wo.z);
        float jacobian = cosine_i * square(eta * inverse_length);
        facet.pdf = ggx_distribution(alpha, normal) * visible * jacobian;
        facet.value = facet.pdf * ggx_g2_over_g1(alpha, wo, wi, ggx_refraction_independence(eta));
        facet.cosine = cosine_o;
    }
    return facet;
}
