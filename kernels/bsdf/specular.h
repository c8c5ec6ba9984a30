/* The Fresnel term of glTF's KHR_materials_specular. The dielectric's exact curve is stretched so
 * that it rises from f0 times a colour, not from f0, to the same 1 at grazing angles, and is then
 * scaled by a strength. What lies beneath gets the light that the strongest channel leaves.
 *
 * The new curve is a constant plus a multiple of the old one. So any integral of it follows from
 * the tables for a perfect mirror and for the plain dielectric. A thin film may lie on top. */
#pragma once

#include "kernels/bsdf/thin_film.h"

typedef struct {
    bool is_set;
    float strength; /* from 0 to 1 */
    Vec3 color;     /* at least 0 */
    ThinFilm film;
} SpecularTint;

/* The tinted reflectance is `mirror` + `plain` times the plain one. */
typedef struct {
    Vec3 mirror;
    Vec3 plain;
} SpecularWeights;

DEVICE SpecularTint no_specular_tint(void)
{
    SpecularTint tint = {false, 1.0f, {1.0f, 1.0f, 1.0f}, {0.0f, 1.0f, 0.0f}};
    return tint;
}

DEVICE SpecularTint specular_tint(const Bsdf *bsdf)
{
    SpecularTint tint = {bsdf->has_specular_tint, bsdf->specular, bsdf->specular_color,
                         thin_film_of(bsdf)};
    return tint;
}

DEVICE float dielectric_f0(float eta)
{
    return square(quick_divide(eta - 1.0f, eta + 1.0f));
}

/* The tint whose every channel is the strongest of this one's. */
DEVICE SpecularTint strongest_channel(SpecularTint tint)
{
    tint.color = broadcast(max_component(tint.color));
    return tint;
}

DEVICE SpecularWeights specular_weights(SpecularTint tint, float eta)
{
    float f0 = dielectric_f0(eta);
    Vec3 tinted_f0 = min3(scale(tint.color, f0), broadcast(1.0f));
    Vec3 plain = scale(sub(broadcast(1.0f), tinted_f0), quick_divide(tint.strength, 1.0f - f0));
    SpecularWeights weights = {sub(broadcast(tint.strength), plain), plain};
    return weights;
}

/* What the tinted interface reflects, where the plain one reflects `plain` and a perfect mirror
 * would reflect `mirror`. */
DEVICE Vec3 tinted_reflectance(SpecularTint tint, float eta, float plain, float mirror)
{
    SpecularWeights weights = specular_weights(tint, eta);
    Vec3 sum = add_scaled(scale(weights.mirror, mirror), weights.plain, plain);
    return saturate3(sum);
}

/* Where the thin film covers the interface, for light from outside. */
DEVICE Vec3 filmed_reflectance(SpecularTint tint, float cosine, float eta)
{
    Vec3 base = index_of_f0(scale(tint.color, dielectric_f0(eta)));
    return scale(thin_film_reflectance(tint.film, cosine, eta < 1.0f ? inverse3(base) : base),
                 tint.strength);
}

/* What the thin film adds to the reflectance. */
DEVICE Vec3 film_gain(SpecularTint tint, float cosine, float eta)
{
    Vec3 bare = tinted_reflectance(tint, eta, fresnel_dielectric(cosine, eta), 1.0f);
    return scale(sub(filmed_reflectance(tint, cosine, eta), bare), tint.film.share);
}

/* The strongest channel, by which reflection is chosen and what lies beneath is dimmed. */
DEVICE float reflected_share(SpecularTint tint, Vec3 reflectance)
{
    return tint.is_set ? max_component(reflectance) : reflectance.x;
}

/* How an interface parts the light. */
typedef struct {
    Vec3 reflected;
    Vec3 transmitted;
    float reflection_probability;
    bool is_colored;
} FresnelSplit;

DEVICE FresnelSplit grey_split(float reflectance)
{
    FresnelSplit split = {broadcast(reflectance), broadcast(maxf(1.0f - reflectance, 0.0f)),
                          reflectance, false};
    return split;
}

/* For light from outside. Total reflection stays total, since that light has nowhere else to go. A
 * thin film absorbs nothing, so each channel transmits what the film does not reflect. */
DEVICE FresnelSplit fresnel_tinted(SpecularTint tint, float cosine, float eta)
{
    float plain = fresnel_dielectric(cosine, eta);
    if (!tint.is_set || plain >= 1.0f) {
        return grey_split(plain);
    }
    Vec3 bare = tinted_reflectance(tint, eta, plain, 1.0f);
    FresnelSplit split = grey_split(max_component(bare));
    split.reflected = bare;
    split.is_colored = true;
    if (tint.film.share > 0.0f) {
        Vec3 filmed = filmed_reflectance(tint, cosine, eta);
        split.reflected = lerp3(bare, filmed, tint.film.share);
        split.transmitted = lerp3(split.transmitted, sub(broadcast(1.0f), filmed), tint.film.share);
        float reflected = average(split.reflected);
        split.reflection_probability =
            minf(quick_divide(reflected, reflected + average(split.transmitted)), 1.0f);
    }
    return split;
}

/* The weights of the two delta lobes, once one is chosen by reflection_probability. */
DEVICE Vec3 reflection_weight(FresnelSplit split)
{
    float probability = maxf(split.reflection_probability, 1e-20f);
    return split.is_colored ? scale(split.reflected, quick_inverse(probability)) : broadcast(1.0f);
}

DEVICE Vec3 transmission_weight(FresnelSplit split)
{
    float probability = maxf(1.0f - split.reflection_probability, ULP);
    return split.is_colored ? scale(split.transmitted, quick_inverse(probability))
                            : broadcast(1.0f);
}

DEVICE float side_probability(FresnelSplit split, bool reflects)
{
    return reflects ? split.reflection_probability
                    : maxf(1.0f - split.reflection_probability, 0.0f);
}
