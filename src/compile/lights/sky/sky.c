#include "src/compile/lights/sky/sky.h"

#include "kernels/math/spherical.h"
#include "src/compile/lights/sky/radiance.h"
#include "src/compile/shading/images.h"

/* Outside the air. */
#define SUN_IRRADIANCE 4.0f

/* The image runs from the horizon to the zenith, and from the sun round to the far side, since the
 * other half is its mirror image. The lobes' weights are found on a coarser grid, whose rows crowd
 * toward the horizon. */
enum { IMAGE_SIDE = 256, GRID_ROWS = 48, GRID_COLUMNS = 33 };

/* The sky is so smooth that few cells sample it well. */
enum { TABLE_WIDTH = 128 };

typedef struct {
    Vec3 weights[LOBES];
} GridPoint;

typedef GridPoint GridRow[GRID_COLUMNS];

static double cosine_to_sun(double elevation, double azimuth, double sun_elevation)
{
    return sin(elevation) * sin(sun_elevation) + cos(elevation) * cos(sun_elevation) * cos(azimuth);
}

static void fill_grid(GridRow *grid, const Atmosphere *atmosphere, double sun_elevation)
{
    SunColors colors = sun_colors();
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < GRID_ROWS; row++) {
        double elevation = M_PI / 2 * pow((double)row / (GRID_ROWS - 1), 2);
        AirRay view;
        trace_view(&view, atmosphere, sin(elevation));
        for (int column = 0; column < GRID_COLUMNS; column++) {
            double azimuth = M_PI * column / (GRID_COLUMNS - 1);
            SkyLobes lobes = sky_lobes(atmosphere, &view, sin(sun_elevation),
                                       cosine_to_sun(elevation, azimuth, sun_elevation));
            for (int lobe = 0; lobe < LOBES; lobe++) {
                grid[row][column].weights[lobe] = spectrum_color(&colors, &lobes.weights[lobe]);
            }
        }
    }
}

static GridPoint blend_points(const GridPoint *a, const GridPoint *b, float blend)
{
    GridPoint point;
    for (int lobe = 0; lobe < LOBES; lobe++) {
        point.weights[lobe] = lerp3(a->weights[lobe], b->weights[lobe], blend);
    }
    return point;
}

static Vec3 radiance_of(const GridPoint *point, float cosine)
{
    float phases[LOBES];
    lobe_phases(cosine, phases);
    Vec3 radiance = broadcast(0.0f);
    for (int lobe = 0; lobe < LOBES; lobe++) {
        radiance = add_scaled(radiance, point->weights[lobe], SUN_IRRADIANCE * phases[lobe]);
    }
    return max3(radiance, broadcast(0.0f));
}

/* `height` is 0 at the horizon, and 1 at the zenith. */
static void fill_image_row(Vec4 *texels, GridRow *grid, float height, double sun_elevation)
{
    float y = sqrtf(height) * (GRID_ROWS - 1);
    int below = (int)y;
    GridRow row;
    for (int i = 0; i < GRID_COLUMNS; i++) {
        row[i] = blend_points(&grid[below][i], &grid[below + 1][i], y - (float)below);
    }
    for (int i = 0; i < IMAGE_SIDE; i++) {
        float turn = ((float)i + 0.5f) / IMAGE_SIDE;
        float x = turn * (GRID_COLUMNS - 1);
        int before = (int)x;
        GridPoint point = blend_points(&row[before], &row[before + 1], x - (float)before);
        double cosine =
            cosine_to_sun(M_PI / 2 * (double)height, M_PI * (double)turn, sun_elevation);
        texels[i] = vec4(radiance_of(&point, (float)cosine), 1.0f);
    }
}

/* The top row is first. */
static Vec4 *make_image(const Atmosphere *atmosphere, double sun_elevation)
{
    GridRow *grid = allocate(GRID_ROWS, sizeof *grid);
    fill_grid(grid, atmosphere, sun_elevation);
    Vec4 *texels = allocate((size_t)IMAGE_SIDE * IMAGE_SIDE, sizeof *texels);
#pragma omp parallel for
    for (size_t row = 0; row < IMAGE_SIDE; row++) {
        float height = 1.0f - ((float)row + 0.5f) / IMAGE_SIDE;
        fill_image_row(texels + row * IMAGE_SIDE, grid, height, sun_elevation);
    }
    release(grid);
    return texels;
}

static const StoreKind ATMOSPHERES = {release};
static const StoreKind SKY_IMAGES = {release};

static const Atmosphere *cached_atmosphere(Store *store, double haze)
{
    uint64_t key = hash_bytes(NODE_SKY, &haze, sizeof haze);
    Atmosphere *atmosphere = store_find(store, &ATMOSPHERES, key);
    if (!atmosphere) {
        atmosphere = allocate(1, sizeof *atmosphere);
        atmosphere_init(atmosphere, haze);
        store_add(store, &ATMOSPHERES, key, atmosphere, sizeof *atmosphere);
    }
    return atmosphere;
}

static SceneBuffer cached_image(Store *store, double haze, double sun_elevation)
{
    double inputs[] = {haze, sun_elevation};
    uint64_t key = hash_bytes(NODE_SKY, inputs, sizeof inputs);
    size_t bytes = sizeof(Vec4) * IMAGE_SIDE * IMAGE_SIDE;
    Vec4 *texels = store_find(store, &SKY_IMAGES, key);
    if (!texels) {
        texels = make_image(cached_atmosphere(store, haze), sun_elevation);
        store_add(store, &SKY_IMAGES, key, texels, bytes);
    }
    return (SceneBuffer){key, texels, bytes};
}

/* The whole disc has the colour of the middle of what can be seen of it. */
static Vec3 sun_irradiance(double haze, double elevation)
{
    if (elevation <= -SUN_RADIUS) {
        return broadcast(0.0f);
    }
    double middle = fmax(elevation, (elevation + SUN_RADIUS) / 2);
    Air air = air_with_haze(haze);
    Spectrum passed = direct_transmittance(&air, path_to_sun(GROUND_RADIUS, sin(middle)).amounts);
    SunColors colors = sun_colors();
    return scale(max3(spectrum_color(&colors, &passed), broadcast(0.0f)), SUN_IRRADIANCE);
}

Daylight daylight_of(Compiler *compiler, const Node *sky)
{
    double haze = node_number(sky, PROP_HAZE);
    double elevation = node_number(sky, PROP_ELEVATION) * (M_PI / 180);
    Texture image = {.kind = TEXTURE_IMAGE,
                     .texel_kind = TEXEL_FLOAT,
                     .flags = IMAGE_MIRROR_U | IMAGE_CLAMP_U | IMAGE_CLAMP_V,
                     .channel = NONE,
                     .scale = {2.0f, 2.0f},
                     .offset = {-1.0f, -1.0f},
                     .width = IMAGE_SIDE,
                     .height = IMAGE_SIDE};
    SceneBuffer texels = cached_image(&compiler->cache->store, haze, elevation);
    return (Daylight){.map = {.texture = add_computed_image(compiler, image, texels),
                              .width = TABLE_WIDTH,
                              .height = TABLE_WIDTH / 2,
                              .has_horizon = true},
                      .toward_sun = direction_at(0.0f, (float)elevation),
                      .sun_irradiance = sun_irradiance(haze, elevation)};
}
