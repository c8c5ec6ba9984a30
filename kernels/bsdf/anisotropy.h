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

enum {
    ANISOTROPY_STRIDE = ROUGHNESS_STEPS * ALBEDO_CURVE,
    AZIMUTH_STRIDE = ANISOTROPY_STEPS * ANISOTROPY_STRIDE
};

/* A point in a table that has four axes. */
typedef struct {
    int first;                                    /* of the sixteen entries around it */
    float height, roughness, anisotropy, azimuth; /* how far it lies toward the next on each axis */
} AnisotropicPlace;

DEVICE AnisotropicPlace anisotropic_place(float roughness, float anisotropy, AlbedoStep azimuth,
                                          AlbedoStep height)
{
    AlbedoStep column = step_among(ROUGHNESS_STEPS, roughness);
    AlbedoStep row = step_among(ANISOTROPY_STEPS, anisotropy);
    int first = azimuth.below * AZIMUTH_STRIDE + row.below * ANISOTROPY_STRIDE +
                column.below * ALBEDO_CURVE + height.below;
    AnisotropicPlace place = {first, height.fraction, column.fraction, row.fraction,
                              azimuth.fraction};
    return place;
}

DEVICE AnisotropicPlace place_of_direction(float roughness, float anisotropy, Vec3 w)
{
    return anisotropic_place(roughness, anisotropy,
                             step_among(AZIMUTH_STEPS, azimuth_coordinate(azimuth_cosine2(w))),
                             albedo_step(quick_sqrt(fabsf(w.z))));
}

/* The bits of `corner` choose among the sixteen entries. The lowest two are for the material. */
DEVICE int corner_index(AnisotropicPlace place, int corner)
{
    return place.first + (corner & 1 ? ALBEDO_CURVE : 0) + (corner & 2 ? ANISOTROPY_STRIDE : 0) +
           (corner & 4 ? AZIMUTH_STRIDE : 0) + (corner & 8 ? 1 : 0);
}

DEVICE float corner_weight(AnisotropicPlace place, int corner)
{
    return (corner & 1 ? place.roughness : 1.0f - place.roughness) *
           (corner & 2 ? place.anisotropy : 1.0f - place.anisotropy) *
           ((corner & 4 ? place.azimuth : 1.0f - place.azimuth) *
            (corner & 8 ? place.height : 1.0f - place.height));
}

DEVICE float anisotropic_loss(const float *tables, AnisotropicPlace place, int corners)
{
    float sum = 0.0f;
    UNROLL
    for (int corner = 0; corner < corners; corner++) {
        sum = fmaf(tables[ALBEDO_LOST_BY_ANISOTROPIC + corner_index(place, corner)],
                   corner_weight(place, corner), sum);
    }
    return sum;
}

/* How a perfect mirror reflects the light from one direction; see ALBEDO_FACETS. */
typedef struct {
    Vec3 cosines;
    float lost;
} FacetStrata;

DEVICE FacetStrata facet_strata(const float *tables, float roughness, float anisotropy, Vec3 w)
{
    AnisotropicPlace place = place_of_direction(roughness, anisotropy, w);
    const Vec4 *entries = (const Vec4 *)(tables + ALBEDO_FACETS);
    FacetStrata strata = {{0.0f, 0.0f, 0.0f}, 0.0f};
    UNROLL
    for (int corner = 0; corner < 16; corner++) {
        Vec4 entry = read_vec4(entries + corner_index(place, corner));
        float weight = corner_weight(place, corner);
        strata.cosines = add_scaled(strata.cosines, vec3(entry.x, entry.y, entry.z), weight);
        strata.lost = fmaf(entry.w, weight, strata.lost);
    }
    return strata;
}

/* What a perfect mirror of the BSDF's roughness and anisotropy loses of the light from w. */
DEVICE float reflection_loss_at(const Bsdf *bsdf, Vec3 w)
{
    if (bsdf->anisotropy > 0.0f) {
        return anisotropic_loss(bsdf->tables,
                                place_of_direction(bsdf->roughness, bsdf->anisotropy, w), 16);
    }
    return albedo_at(mirror_loss(bsdf), w.z);
}

DEVICE float reflection_loss_at_wo(const Bsdf *bsdf, Vec3 wo)
{
    return bsdf->anisotropy > 0.0f ? bsdf->prepared.lost : albedo_at(mirror_loss(bsdf), wo.z);
}

/* The curves of every azimuth end in the mean over all of them. */
DEVICE float reflection_mean_loss(const Bsdf *bsdf)
{
    if (bsdf->anisotropy > 0.0f) {
        AlbedoStep any = {0, 0.0f};
        AlbedoStep end = {ALBEDO_STEPS, 0.0f};
        return anisotropic_loss(bsdf->tables,
                                anisotropic_place(bsdf->roughness, bsdf->anisotropy, any, end), 4);
    }
    return albedo_mean(mirror_loss(bsdf));
}
