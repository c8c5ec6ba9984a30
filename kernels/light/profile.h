/* A luminaire's measured profile: its intensity by direction, as a share of the peak. */
#pragma once

#include "kernels/light/records.h"
#include "kernels/sampling/guided_cdf.h"

/* A profile's tables, in their order. The vertical angles part the sphere into bands, and the
 * horizontal ones, which run from 0 to 2 pi, part each band into sectors. */
typedef struct {
    const float *vertical;
    const float *horizontal;
    const float *values;      /* for each horizontal angle, one for each vertical one */
    const float *band_cdf;    /* for photons */
    const float *sector_cdfs; /* one for each band */
} ProfileTables;

DEVICE ProfileTables profile_tables(const float *tables, const LightProfile *profile)
{
    ProfileTables own;
    own.vertical = tables + profile->first_entry;
    own.horizontal = own.vertical + profile->bands + 1;
    own.values = own.horizontal + profile->sectors + 1;
    own.band_cdf = own.values + (profile->bands + 1) * (profile->sectors + 1);
    own.sector_cdfs = own.band_cdf + guided_cdf_length(profile->bands);
    return own;
}

/* The angles rise, as a cdf's entries do. */
DEVICE CellSample locate_angle(const float *angles, uint32_t cells, float angle)
{
    uint32_t cell = search_cdf(angles, cells, angle);
    float within = quick_divide(angle - angles[cell], angles[cell + 1] - angles[cell]);
    CellSample place = {cell, clampf(within, 0.0f, 1.0f)};
    return place;
}

DEVICE float profile_value(const float *values, uint32_t bands, CellSample band, CellSample sector)
{
    const float *before = values + sector.cell * (bands + 1) + band.cell;
    const float *after = before + bands + 1;
    return lerpf(lerpf(before[0], before[1], band.within), lerpf(after[0], after[1], band.within),
                 sector.within);
}

DEVICE_CALL float profile_at(const float *tables, const LightProfile *profile, Vec3 outward)
{
    ProfileTables own = profile_tables(tables, profile);
    Vec3 local = to_local(profile->axes, outward);
    float vertical = atan2f(length(vec3(local.x, local.y, 0.0f)), local.z);
    if (vertical < own.vertical[0] || vertical > own.vertical[profile->bands]) {
        return 0.0f;
    }
    float horizontal = atan2f(local.y, local.x);
    horizontal += horizontal < 0.0f ? 2.0f * PI : 0.0f;
    return profile_value(own.values, profile->bands,
                         locate_angle(own.vertical, profile->bands, vertical),
                         locate_angle(own.horizontal, profile->sectors, horizontal));
}

typedef struct {
    Vec3 direction;
    float weight; /* the profile's value, over the density per solid angle */
} ProfileSample;

/* Chooses a cell by its power, and is uniform in both angles within it. A spot's cone takes in the
 * first bands, so only their part of the cdf is used. */
DEVICE ProfileSample profile_sample(const float *tables, const LightProfile *profile, Vec2 u)
{
    ProfileTables own = profile_tables(tables, profile);
    CellSample band = sample_guided_cdf(own.band_cdf, profile->bands, u.x * profile->cone_share);
    const float *sector_cdf = own.sector_cdfs + band.cell * guided_cdf_length(profile->sectors);
    CellSample sector = sample_guided_cdf(sector_cdf, profile->sectors, u.y);
    float height = own.vertical[band.cell + 1] - own.vertical[band.cell];
    float width = own.horizontal[sector.cell + 1] - own.horizontal[sector.cell];
    float vertical = fmaf(band.within, height, own.vertical[band.cell]);
    float horizontal = fmaf(sector.within, width, own.horizontal[sector.cell]);
    float sine = fabsf(sinf(vertical));
    float probability =
        cell_probability(own.band_cdf, band.cell) * cell_probability(sector_cdf, sector.cell);
    Vec3 local = vec3(sine * cosf(horizontal), sine * sinf(horizontal), cosf(vertical));
    ProfileSample sample = {from_local(profile->axes, local),
                            profile_value(own.values, profile->bands, band, sector) * sine *
                                height * width * profile->cone_share / probability};
    return sample;
}
