#include "src/compile/lights/environment_map.h"

#include "kernels/light/environment_map.h"
#include "src/base/memory.h"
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

/* Bilinear filtering spreads an eighth of a texel's light into each neighbour, along each axis. The
 * pdf must follow it, or the texels around a sun would be all noise. */
static double filtered_brightness(const float *cells, const EnvironmentMap *map, uint32_t column,
                                  uint32_t row)
{
    static const double filter[3] = {0.125, 0.75, 0.125};
    uint32_t rows[3] = {row > 0 ? row - 1 : 0, row, min_word(row + 1, map->height - 1)};
    uint32_t columns[3] = {(column > 0 ? column : map->width) - 1, column,
                           column + 1 < map->width ? column + 1 : 0};
    double sum = 0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            sum += filter[y] * filter[x] * (double)cells[(size_t)rows[y] * map->width + columns[x]];
        }
    }
    return sum;
}

/* Writes count + 1 entries, from exactly 0 to exactly 1, and gives the weights' sum. */
static double build_cdf(const double *weights, uint32_t count, float *entries)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += weights[i];
    }
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (float)(total > 0 ? sum / total : (double)i / count);
        sum += weights[i];
    }
    entries[count] = 1.0f;
    return total;
}

static void fill_tables(SkyTables *tables, const EnvironmentMap *map, const float *cells)
{
    float *entries =
        array_extend(&tables->entries, map->height + 1 + (size_t)map->height * (map->width + 1));
    double *row_weights = allocate(map->height, sizeof *row_weights);
#pragma omp parallel for
    for (uint32_t row = 0; row < map->height; row++) {
        double weights[MAX_TABLE_WIDTH];
        for (uint32_t column = 0; column < map->width; column++) {
            weights[column] = filtered_brightness(cells, map, column, row);
        }
        double solid_angle_fraction =
            (cos(M_PI * row / map->height) - cos(M_PI * (row + 1) / map->height)) / 2;
        float *row_entries = entries + map->height + 1 + (size_t)row * (map->width + 1);
        row_weights[row] = solid_angle_fraction * build_cdf(weights, map->width, row_entries);
    }
    tables->average = (float)(build_cdf(row_weights, map->height, entries) / map->width);
    release(row_weights);
}

static void make_tables(SkyTables *tables, const SceneView *view, EnvironmentMap map)
{
    const Texture *texture = view->textures + map.texture;
    uint32_t least = texture->kind == TEXTURE_PROGRAM ? PROGRAM_TABLE_WIDTH : PATTERN_TABLE_WIDTH;
    bool has_size = texture->kind == TEXTURE_IMAGE || texture->width >= least;
    uint32_t width = has_size ? texture->width : least;
    uint32_t height = has_size ? texture->height : least / 2;
    uint32_t taps = ((width > height ? width : height) + MAX_TABLE_WIDTH - 1) / MAX_TABLE_WIDTH;
    tables->width = map.width = (width + taps - 1) / taps;
    tables->height = map.height = (height + taps - 1) / taps;
    float *cells = allocate((size_t)map.width * map.height, sizeof *cells);
#pragma omp parallel for
    for (uint32_t row = 0; row < map.height; row++) {
        for (uint32_t column = 0; column < map.width; column++) {
            cells[(size_t)row * map.width + column] =
                cell_brightness(view, &map, column, row, taps);
        }
    }
    fill_tables(tables, &map, cells);
    release(cells);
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
    const TextureProgram *program = &compiler->scene->textures.items[map->texture].program;
    uint64_t key = compiler->texture_keys.items[map->texture];
    bool reads_world =
        has_lookup(program, OP_WORLD_POSITION) || has_lookup(program, OP_WORLD_NORMAL);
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
    map->first_entry = 0;
    for (size_t i = 0; i < scene->sky_tables.count; i++) {
        map->first_entry += (uint32_t)(scene->sky_tables.items[i].bytes / sizeof(float));
    }
    array_push(&scene->sky_tables,
               (SceneBuffer){key, tables->entries.items, array_bytes(&tables->entries)});
    return tables->average;
}
