/* Fresnel reflectance of unpolarized light. `cosine` is that of the angle
 * of incidence, and `eta` is the index beyond the interface over the index before it. */
#pragma once

#include "kernels/math/vector.h"

/* eta times the cosine of the refracted angle, or 0 if all light is reflected. */
DEVICE float eta_cos_refracted(float cosine, float eta)
{
    return safe_sqrt(fmaf(cosine, cosine, (eta - 1.0f) * (eta + 1.0f)));
}

DEVICE float fresnel_dielectric(float cosine, float eta)
{
    float eta_cos = eta_cos_refracted(cosine, eta);
    if (eta_cos == 0.0f) {
        return 1.0f;
    }
    float stretched = square(eta) * cosine;
    float perpendicular = quick_divide(cosine - eta_cos, cosine + eta_cos);
    float parallel = quick_divide(stretched - eta_cos, stretched + eta_cos);
    return 0.5f * fmaf(perpendicular, perpendicular, square(parallel));
}

/* Snell's law, for light that is not all reflected. */
DEVICE Vec3 refract(Vec3 wo, Vec3 normal, float eta)
{
    float cosine = dot(wo, normal);
    Vec3 bent = add_scaled(negate(wo), normal, cosine - eta_cos_refracted(cosine, eta));
    return scale(bent, quick_inverse(eta));
}

/* Both faces of a thin sheet, with every bounce between them: R + T T R / (1 - R R). */
DEVICE float sheet_reflectance(float face_reflectance)
{
    return quick_divide(2.0f * face_reflectance, 1.0f + face_reflectance);
}

/* Schlick, "An Inexpensive BRDF Model for Physically-based Rendering", 1994. */
DEVICE Vec3 fresnel_schlick(float cosine, Vec3 f0)
{
    float slant = maxf(1.0f - cosine, 0.0f);
    return lerp3(f0, broadcast(1.0f), slant * square(square(slant)));
}

/* Over the hemisphere, weighted by the cosine. */
DEVICE Vec3 fresnel_schlick_mean(Vec3 f0)
{
    return lerp3(f0, broadcast(1.0f), 1.0f / 21.0f);
}

/* (sum - part) / (sum + part), for part <= sum; 1 if both are zero. */
DEVICE float reflected_ratio(float sum, float part)
{
    return maxf(1.0f - quick_divide(2.0f * part, maxf(sum + part, 1e-30f)), 0.0f);
}

/* Exact, for the complex index eta + i k. `real` and `norm` are the real part and the squared
 * magnitude of eta_cos_refracted, which is now complex. */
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

/* A conductor's reflectance at normal incidence, where it needs no square roots. */
DEVICE Vec3 fresnel_conductor_f0(Vec3 eta, Vec3 k)
{
    Vec3 sum = add(add(mul(eta, eta), mul(k, k)), broadcast(1.0f));
    return vec3(reflected_ratio(sum.x, 2.0f * eta.x), reflected_ratio(sum.y, 2.0f * eta.y),
                reflected_ratio(sum.z, 2.0f * eta.z));
}
