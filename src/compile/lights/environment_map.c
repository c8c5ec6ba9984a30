#include "src/compile/lights/environment_map.h"

#include "kernels/light/environment_map.h"
#include "src/base/memory.h"
#include "src/compile/lights/tables.h"
#include "src/compile/shading/textures.h"

/* The sampling tables' width. A larger image has several texels to a cell. A program may draw
 * a sun, so its cells are smaller than the sun is. */
enum { MAX_TABLE_WIDTH = 2048, PATTERN_TABLE_WIDTH = 256, PROGRAM_TABLE_WIDTH = 1024 };

/* See EnvironmentMap. */
typedef struct {
    ARRAY(float) entries;
    uint32_t width;
    uint32_t height;
    float average; /* of the sky's radiance */
} SkyTables;

/* A cell's mean brightness, from lookups that are one texel apart. */
static float cell_brightness(const SceneView *view, const EnvironmentMap *map, uint32_t column,
                             uint32_t row, uint32_t taps)
{
    float sum = 0.0f;
    for (uint32_t y = row * taps; y < (row + 1) * taps; y++) {
        for (uint32_t x = column * taps; x < (column + 1) * taps; x++) {
            Vec2 uv = vec2(((float)x + 0.5f) / (float)(map->width * taps),
                           ((float)y + 0.5f) / (float)(map->height * taps));
            bool is_solid = view->textures[map->texture].kind != TEXTURE_IMAGE;
            Vec3 direction = is_solid ? equirectangular_direction(uv) : broadcast(0.0f);
            sum += average(environment_map_radiance(view, map, uv, direction, view->features)) /
                   (float)(taps * taps);
        }
    }
    return sum;
}

static void fill_tables(SkyTables *tables, const SceneView *view, const EnvironmentMap *map,
                        uint32_t taps)
{
    size_t length = environment_row_start(map, map->height);
    float *entries = array_extend(&tables->entries, length);
    double *row_weights = allocate(map->height, sizeof *row_weights);
#pragma omp parallel for
    for (uint32_t row = 0; row < map->height; row++) {
        double weights[MAX_TABLE_WIDTH];
        for (uint32_t column = 0; column < map->width; column++) {
            weights[column] = (double)cell_brightness(view, map, column, row, taps);
        }
        double solid_angle_fraction =
            (cos(M_PI * row / map->height) - cos(M_PI * (row + 1) / map->height)) / 2;
        float *row_entries = entries + environment_row_start(map, row);
        row_weights[row] =
            solid_angle_fraction * build_guided_cdf(weights, map->width, row_entries);
    }
    tables->average = (float)(build_guided_cdf(row_weights, map->height, entries) / map->width);
    release(row_weights);
}

/* An image that repeats has more texels across the sky than it has itself. */
static uint32_t texels_across(uint32_t size, float repeats)
{
    return (uint32_t)maxf((float)size, minf((float)size * fabsf(repeats), 2 * MAX_TABLE_WIDTH));
}

/* Sets how many lookups it takes to see all of the texture. */
static void set_resolution(EnvironmentMap *map, const Texture *texture)
{
    if (texture->kind == TEXTURE_IMAGE) {
        map->width = texels_across(texture->width, texture->scale.x);
        map->height = texels_across(texture->height, texture->scale.y);
        return;
    }
    uint32_t least = texture->kind == TEXTURE_PROGRAM ? PROGRAM_TABLE_WIDTH : PATTERN_TABLE_WIDTH;
    map->width = texture->width >= least ? texture->width : least;
    map->height = texture->width >= least ? texture->height : least / 2;
}

static void make_tables(SkyTables *tables, const SceneView *view, EnvironmentMap map)
{
    if (map.width == 0) {
        set_resolution(&map, view->textures + map.texture);
    }
    uint32_t longer = map.width > map.height ? map.width : map.height;
    uint32_t taps = (longer + MAX_TABLE_WIDTH - 1) / MAX_TABLE_WIDTH;
    tables->width = map.width = (map.width + taps - 1) / taps;
    tables->height = map.height = (map.height + taps - 1) / taps;
    fill_tables(tables, view, &map, taps);
}

/* Whether the radiance is constant over each cell, and so needs no tent. */
static bool has_flat_cells(const EnvironmentMap *map, const Texture *texture)
{
    return texture->kind == TEXTURE_IMAGE && (texture->flags & IMAGE_NEAREST) &&
           !(texture->flags & IMAGE_ROTATED) && texture->width == map->width &&
           texture->height == map->height && texture->scale.x == 1.0f && texture->scale.y == 1.0f &&
           texture->offset.x == 0.0f && texture->offset.y == 0.0f;
}

static void sky_tables_free(void *value)
{
    SkyTables *tables = value;
    array_free(&tables->entries);
    release(tables);
}

static const StoreKind SKY_TABLES = {sky_tables_free};

/* The tables are in the map's own axes, so turning it changes them only if it reads the world's. */
static uint64_t tables_key(const Compiler *compiler, const EnvironmentMap *map)
{
    uint64_t key = compiler->texture_keys.items[map->texture];
    bool reads_world = texture_varies_in_world(&compiler->scene->textures.items[map->texture]);
    return reads_world ? hash_bytes(key, &map->axes, sizeof map->axes) : key;
}

float add_sky_tables(Compiler *compiler, EnvironmentMap *map)
{
    Scene *scene = compiler->scene;
    Store *store = &compiler->cache->store;
    uint64_t key = tables_key(compiler, map);
    SkyTables *tables = store_find(store, &SKY_TABLES, key);
    if (!tables) {
        tables = allocate(1, sizeof *tables);
        SceneView view = view_of_textures(scene);
        make_tables(tables, &view, *map);
        store_add(store, &SKY_TABLES, key, tables, array_capacity_bytes(&tables->entries));
    }
    map->width = tables->width;
    map->height = tables->height;
    map->is_nearest = has_flat_cells(map, &scene->textures.items[map->texture]);
    map->first_entry = add_light_tables(
        scene, (SceneBuffer){key, tables->entries.items, array_bytes(&tables->entries)});
    return tables->average;
}
