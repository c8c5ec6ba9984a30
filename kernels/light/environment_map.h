/* Importance sampling of an environment map: first a row, then a cell within it. */
#pragma once

#include "kernels/light/records.h"
#include "kernels/math/spherical.h"
#include "kernels/sampling/distributions.h"
#include "kernels/texture/context.h"

/* `direction` is in the map's own axes. */
DEVICE Vec3 environment_map_radiance(const SceneView *scene, const EnvironmentMap *map, Vec2 uv,
                                     Vec3 direction, uint32_t features)
{
    if (is_program(scene, map->texture, features)) {
        return sky_program_at(scene, map->texture, uv, direction, from_local(map->axes, direction));
    }
    return plain_texture_at(scene->textures, map->texture, uv, direction, broadcast(1.0f));
}

DEVICE const float *environment_map_row(const float *tables, const EnvironmentMap *map,
                                        uint32_t row)
{
    return tables + map->first_entry + (map->height + 1) + row * (map->width + 1);
}

/* Densities are taken from the tables as they were rounded, so they are exactly those of the
 * samples. A row's cells get smaller toward the poles. */
DEVICE float environment_cell_pdf(const float *tables, const EnvironmentMap *map, uint32_t column,
                                  uint32_t row, Vec3 direction)
{
    const float *rows = tables + map->first_entry;
    const float *columns = environment_map_row(tables, map, row);
    float probability = (rows[row + 1] - rows[row]) * (columns[column + 1] - columns[column]);
    float cells_per_area = (float)map->width * (float)map->height * (0.5f * INV_PI * INV_PI);
    return quick_divide(probability * cells_per_area, maxf(cos_latitude(direction), 1e-7f));
}

DEVICE float environment_map_pdf(const float *tables, const EnvironmentMap *map, Vec2 uv,
                                 Vec3 direction)
{
    uint32_t column = min_word((uint32_t)maxf(uv.x * (float)map->width, 0.0f), map->width - 1);
    uint32_t row = min_word((uint32_t)maxf(uv.y * (float)map->height, 0.0f), map->height - 1);
    return environment_cell_pdf(tables, map, column, row, direction);
}

typedef struct {
    Vec2 uv;
    Vec3 direction; /* in the map's own axes */
    float pdf;
} EnvironmentMapSample;

DEVICE EnvironmentMapSample environment_map_sample(const float *tables, const EnvironmentMap *map,
                                                   Vec2 u)
{
    EnvironmentMapSample sample;
    uint32_t row = invert_cdf(tables + map->first_entry, map->height, u.y, &sample.uv.y);
    uint32_t column =
        invert_cdf(environment_map_row(tables, map, row), map->width, u.x, &sample.uv.x);
    sample.direction = equirectangular_direction(sample.uv);
    sample.pdf = environment_cell_pdf(tables, map, column, row, sample.direction);
    return sample;
}
