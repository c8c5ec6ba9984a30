/* KHR_materials_anisotropy: the tables of a GGX mirror that is rougher along the shading frame's x
 * than along y. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/ggx.h"

/* Whether the reflection from metal or a coat is a delta lobe. Anisotropy widens it as roughness
 * does. */
DEVICE bool reflection_is_delta(float roughness, float anisotropy)
{
    return ggx_is_delta(roughness) && anisotropy == 0.0f;
}

/* The square of the cosine of w's azimuth. */
DEVICE float azimuth_cosine2(Vec3 w)
{
    return quick_divide(square(w.x), maxf(fmaf(w.x, w.x, square(w.y)), 1e-30f));
}

/* The table's axis for that. The loss changes fastest for directions that lie nearly along y. */
DEVICE float azimuth_coordinate(float cosine2)
{
    return quick_sqrt(quick_sqrt(cosine2));
}

/* Blends an entry of the four curves around a roughness and an anisotropy, at one azimuth. */
DEVICE float anisotropic_entry(const float *table, float roughness, float anisotropy, int azimuth,
                               int entry)
{
    enum { ROW = ROUGHNESS_STEPS * ALBEDO_CURVE };
    AlbedoStep column = step_among(ROUGHNESS_STEPS, roughness);
    AlbedoStep row = step_among(ANISOTROPY_STEPS, anisotropy);
    const float *at = table + (azimuth * ANISOTROPY_STEPS + row.below) * ROW +
                      column.below * ALBEDO_CURVE + entry;
    return lerpf(lerpf(at[0], at[ALBEDO_CURVE], column.fraction),
                 lerpf(at[ROW], at[ROW + ALBEDO_CURVE], column.fraction), row.fraction);
}

DEVICE_CALL float anisotropic_at(const float *table, float roughness, float anisotropy, Vec3 w)
{
    AlbedoStep azimuth = step_among(AZIMUTH_STEPS, azimuth_coordinate(azimuth_cosine2(w)));
    AlbedoStep height = albedo_step(quick_sqrt(fabsf(w.z)));
    float values[2];
    for (int i = 0; i < 2; i++) {
        int turn = azimuth.below + i;
        values[i] = lerpf(anisotropic_entry(table, roughness, anisotropy, turn, height.below),
                          anisotropic_entry(table, roughness, anisotropy, turn, height.below + 1),
                          height.fraction);
    }
    return lerpf(values[0], values[1], azimuth.fraction);
}

/* What a perfect mirror of the BSDF's roughness and anisotropy loses of the light from w. */
DEVICE float reflection_loss_at(const Bsdf *bsdf, Vec3 w)
{
    return bsdf->anisotropy > 0.0f ? anisotropic_at(bsdf->tables + ALBEDO_LOST_BY_ANISOTROPIC,
                                                    bsdf->roughness, bsdf->anisotropy, w)
                                   : albedo_at(mirror_loss(bsdf), w.z);
}

/* The curves of every azimuth end in the mean over all of them. */
DEVICE float reflection_mean_loss(const Bsdf *bsdf)
{
    return bsdf->anisotropy > 0.0f
               ? anisotropic_entry(bsdf->tables + ALBEDO_LOST_BY_ANISOTROPIC, bsdf->roughness,
                                   bsdf->anisotropy, 0, ALBEDO_STEPS)
               : albedo_mean(mirror_loss(bsdf));
}
