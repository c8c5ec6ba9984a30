/* Importance sampling of an environment map: first a row, then a cell within it, and then a point
 * under a tent that reaches the centres of the cell's neighbours. Bilinear filtering is a sum of
 * the same tents, so the density follows the lookup, even around a sun of one texel. */
#pragma once

#include "kernels/light/records.h"
#include "kernels/math/spherical.h"
#include "kernels/sampling/guided_cdf.h"
#include "kernels/texture/context.h"

/* `direction` is in the map's own axes. */
DEVICE Vec3 environment_map_radiance(const SceneView *scene, const EnvironmentMap *map, Vec2 uv,
                                     Vec3 direction, uint32_t features)
{
    if (map->has_horizon && direction.y < 0.0f) {
        return broadcast(0.0f);
    }
    if (is_program(scene, map->texture, features)) {
        return sky_program_at(scene, map->texture, uv, direction, from_local(map->axes, direction));
    }
    return plain_texture_at(scene->textures, map->texture, uv, direction, broadcast(1.0f));
}

/* Where a row's cdf starts among the map's own entries. */
DEVICE uint32_t environment_row_start(const EnvironmentMap *map, uint32_t row)
{
    return guided_cdf_length(map->height) + row * guided_cdf_length(map->width);
}

DEVICE float environment_row_density(const float *rows, const EnvironmentMap *map, TexelSpan x,
                                     uint32_t row)
{
    const float *columns = rows + environment_row_start(map, row);
    return cell_probability(rows, row) *
           lerpf(cell_probability(columns, x.before), cell_probability(columns, x.after), x.blend);
}

/* Densities are taken from the tables as they were rounded, so they are exactly those of the
 * samples. A row's cells get smaller toward the poles. */
DEVICE float environment_map_pdf(const float *tables, const EnvironmentMap *map, Vec2 uv,
                                 Vec3 direction)
{
    const float *rows = tables + map->first_entry;
    TexelSpan x = texel_span(uv.x, map->width, false, map->is_nearest);
    TexelSpan y = texel_span(uv.y, map->height, true, map->is_nearest);
    float per_cell = lerpf(environment_row_density(rows, map, x, y.before),
                           environment_row_density(rows, map, x, y.after), y.blend);
    float cells_per_area = (float)map->width * (float)map->height * (0.5f * INV_PI * INV_PI);
    return quick_divide(per_cell * cells_per_area, maxf(cos_latitude(direction), 1e-7f));
}

/* It may be up to half a cell outside 0 to 1. Without a tent it keeps clear of the cell's edges,
 * which rounding could take it across. */
DEVICE float environment_coordinate(CellSample sample, uint32_t cells, bool is_nearest)
{
    float offset = is_nearest ? 0.998f * (sample.within - 0.5f) : sample_tent(sample.within);
    return ((float)sample.cell + 0.5f + offset) / (float)cells;
}

typedef struct {
    Vec2 uv;
    Vec3 direction; /* in the map's own axes */
    float pdf;
} EnvironmentMapSample;

DEVICE EnvironmentMapSample environment_map_sample(const float *tables, const EnvironmentMap *map,
                                                   Vec2 u)
{
    const float *rows = tables + map->first_entry;
    CellSample row = sample_guided_cdf(rows, map->height, u.y);
    CellSample column =
        sample_guided_cdf(rows + environment_row_start(map, row.cell), map->width, u.x);
    float x = environment_coordinate(column, map->width, map->is_nearest);
    float y = environment_coordinate(row, map->height, map->is_nearest);
    /* A tent that is folded back at a pole is level there, as the clamped lookup is. */
    EnvironmentMapSample sample;
    sample.uv = vec2(x - floorf(x), mirror_repeat(y));
    sample.direction = equirectangular_direction(sample.uv);
    sample.pdf = environment_map_pdf(tables, map, sample.uv, sample.direction);
    return sample;
}
