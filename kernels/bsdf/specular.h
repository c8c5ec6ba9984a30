/* The Fresnel term of glTF's KHR_materials_specular. The dielectric's exact curve is stretched so
 * that it rises from f0 times a colour, not from f0, to the same 1 at grazing angles, and is then
 * scaled by a strength. What lies beneath gets the light that the strongest channel leaves.
 *
 * The new curve is a constant plus a multiple of the old one. So any integral of it follows from
 * the tables for a perfect mirror and for the plain dielectric. */
#pragma once

#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/parameters.h"

/* The tinted reflectance is `mirror` + `plain` times the plain one. */
typedef struct {
    Vec3 mirror;
    Vec3 plain;
} SpecularWeights;

DEVICE SpecularTint no_specular_tint(void)
{
    SpecularTint tint = {false, 1.0f, {1.0f, 1.0f, 1.0f}};
    return tint;
}

/* The tint whose every channel is the strongest of this one's. */
DEVICE SpecularTint strongest_channel(SpecularTint tint)
{
    tint.color = broadcast(max_component(tint.color));
    return tint;
}

DEVICE SpecularWeights specular_weights(SpecularTint tint, float eta)
{
    float f0 = square(quick_divide(eta - 1.0f, eta + 1.0f));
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
    return min3(max3(sum, broadcast(0.0f)), broadcast(1.0f));
}

/* Total internal reflection stays total, since that light has nowhere else to go. */
DEVICE Vec3 fresnel_tinted(SpecularTint tint, float cosine, float eta)
{
    float plain = fresnel_dielectric(cosine, eta);
    return tint.is_set && plain < 1.0f ? tinted_reflectance(tint, eta, plain, 1.0f)
                                       : broadcast(plain);
}

/* The strongest channel, by which reflection is chosen and transmission is dimmed. */
DEVICE float reflected_share(SpecularTint tint, Vec3 reflectance)
{
    return tint.is_set ? max_component(reflectance) : reflectance.x;
}

/* The weight of a delta reflection that was chosen by its strongest channel. */
DEVICE Vec3 reflected_hue(SpecularTint tint, Vec3 reflectance)
{
    return tint.is_set ? scale(reflectance, quick_inverse(maxf(max_component(reflectance), 1e-20f)))
                       : broadcast(1.0f);
}
