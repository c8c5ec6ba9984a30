/* The share of unpolarized light that a smooth interface reflects. `cosine` is that of the angle
 * of incidence, and `eta` is the index beyond the interface over the index before it. */
#pragma once

#include "kernels/math/vector.h"

/* eta times the cosine of the refracted angle, or 0 if all light is reflected. */
DEVICE float refracted_depth(float cosine, float eta)
{
    return safe_sqrt(fmaf(cosine, cosine, (eta - 1.0f) * (eta + 1.0f)));
}

DEVICE float fresnel_dielectric(float cosine, float eta)
{
    float depth = refracted_depth(cosine, eta);
    if (depth == 0.0f) {
        return 1.0f;
    }
    float stretched = square(eta) * cosine;
    float perpendicular = quick_divide(cosine - depth, cosine + depth);
    float parallel = quick_divide(stretched - depth, stretched + depth);
    return 0.5f * fmaf(perpendicular, perpendicular, square(parallel));
}

/* Snell's law, for light that is not all reflected. */
DEVICE Vec3 refract(Vec3 wo, Vec3 normal, float eta)
{
    float cosine = dot(wo, normal);
    Vec3 bent = add_scaled(negate(wo), normal, cosine - refracted_depth(cosine, eta));
    return scale(bent, quick_inverse(eta));
}

/* Both faces of a thin sheet, with every bounce between them: R + T T R / (1 - R R). */
DEVICE float sheet_reflectance(float face_reflectance)
{
    return quick_divide(2.0f * face_reflectance, 1.0f + face_reflectance);
}

/* Schlick, "An Inexpensive BRDF Model for Physically-based Rendering", 1994. */
DEVICE Vec3 fresnel_schlick(float cosine, Vec3 head_on)
{
    float slant = maxf(1.0f - cosine, 0.0f);
    return lerp3(head_on, broadcast(1.0f), slant * square(square(slant)));
}

/* Over the hemisphere, weighted by the cosine. */
DEVICE Vec3 fresnel_schlick_mean(Vec3 head_on)
{
    return lerp3(head_on, broadcast(1.0f), 1.0f / 21.0f);
}

/* (sum - part) / (sum + part), for part <= sum; 1 if both are zero. */
DEVICE float reflected_ratio(float sum, float part)
{
    return maxf(1.0f - quick_divide(2.0f * part, maxf(sum + part, 1e-30f)), 0.0f);
}

/* Exact, for the complex index eta + i k. `real` and `norm` are the real part and the squared
 * magnitude of the refracted depth, which is now complex. */
DEVICE float fresnel_conductor_channel(float cosine, float eta, float k)
{
    float cosine2 = square(cosine);
    float sine2 = maxf(1.0f - cosine2, 0.0f);
    float difference = fmaf(eta, eta, -fmaf(k, k, 1.0f)) + cosine2;
    float norm = quick_sqrt(fmaf(difference, difference, square(2.0f * eta * k)));
    float real = safe_sqrt(0.5f * (norm + difference));
    float part = 2.0f * real * cosine;
    float perpendicular = reflected_ratio(norm + cosine2, part);
    float parallel_share = reflected_ratio(fmaf(cosine2, norm, square(sine2)), part * sine2);
    return 0.5f * fmaf(perpendicular, parallel_share, perpendicular);
}

DEVICE Vec3 fresnel_conductor(float cosine, Vec3 eta, Vec3 k)
{
    return vec3(fresnel_conductor_channel(cosine, eta.x, k.x),
                fresnel_conductor_channel(cosine, eta.y, k.y),
                fresnel_conductor_channel(cosine, eta.z, k.z));
}

/* The same at normal incidence, where it needs no square roots. */
DEVICE Vec3 fresnel_conductor_head_on(Vec3 eta, Vec3 k)
{
    Vec3 sum = add(add(mul(eta, eta), mul(k, k)), broadcast(1.0f));
    return vec3(reflected_ratio(sum.x, 2.0f * eta.x), reflected_ratio(sum.y, 2.0f * eta.y),
                reflected_ratio(sum.z, 2.0f * eta.z));
}
