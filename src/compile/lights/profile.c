#include "src/compile/lights/profile.h"

#include "kernels/light/profile.h"
#include "src/compile/assets.h"
#include "src/compile/lights/tables.h"

/* What depends on the file alone. */
typedef struct {
    FloatList entries; /* see ProfileTables */
    uint32_t bands;
    uint32_t sectors;
    double integral; /* of the values, over the sphere */
    double *squares; /* for each band, the integral of the squared values */
} CachedProfile;

static float radians(float degrees)
{
    return (float)((double)degrees * (M_PI / 180));
}

static void add_angles_and_values(CachedProfile *cached, const Photometry *photometry)
{
    for (size_t i = 0; i <= cached->bands; i++) {
        array_push(&cached->entries, radians(photometry->vertical.items[i]));
    }
    for (size_t i = 0; i < cached->sectors; i++) {
        float turn = photometry->horizontal.items[i] - photometry->horizontal.items[0];
        array_push(&cached->entries, radians(fminf(turn, 360.0f)));
    }
    array_push(&cached->entries, radians(360.0f));
    memcpy(array_extend(&cached->entries, photometry->values.count), photometry->values.items,
           array_bytes(&photometry->values));
}

/* Gives the band's integral. A cell counts as the mean of its corners. */
static double build_sector_cdf(CachedProfile *cached, ProfileTables own, uint32_t band, float *cdf)
{
    double height = cos((double)own.vertical[band]) - cos((double)own.vertical[band + 1]);
    double *weights = allocate(cached->sectors, sizeof *weights);
    for (uint32_t sector = 0; sector < cached->sectors; sector++) {
        double solid_angle = height * (double)(own.horizontal[sector + 1] - own.horizontal[sector]);
        for (uint32_t corner = 0; corner < 4; corner++) {
            size_t plane = sector + corner / 2;
            double value = (double)own.values[plane * (cached->bands + 1) + band + corner % 2];
            weights[sector] += solid_angle * value / 4;
            cached->squares[band] += solid_angle * value * value / 4;
        }
    }
    double integral = build_guided_cdf(weights, cached->sectors, cdf);
    release(weights);
    return integral;
}

static CachedProfile *make_cached_profile(const Photometry *photometry)
{
    CachedProfile *cached = allocate(1, sizeof *cached);
    LightProfile layout = {.bands = (uint32_t)photometry->vertical.count - 1,
                           .sectors = (uint32_t)photometry->horizontal.count - 1};
    cached->bands = layout.bands;
    cached->sectors = layout.sectors;
    cached->squares = allocate(layout.bands, sizeof(double));
    add_angles_and_values(cached, photometry);

    size_t band_length = guided_cdf_length(layout.bands);
    size_t sector_length = guided_cdf_length(layout.sectors);
    size_t length = band_length + layout.bands * sector_length;
    float *cdfs = array_extend(&cached->entries, length);
    ProfileTables own = profile_tables(cached->entries.items, &layout);
    double *weights = allocate(layout.bands, sizeof *weights);
    for (uint32_t band = 0; band < layout.bands; band++) {
        weights[band] =
            build_sector_cdf(cached, own, band, cdfs + band_length + band * sector_length);
    }
    cached->integral = build_guided_cdf(weights, layout.bands, cdfs);
    release(weights);
    return cached;
}

static void cached_profile_free(void *value)
{
    CachedProfile *cached = value;
    array_free(&cached->entries);
    release(cached->squares);
    release(cached);
}

static const StoreKind PROFILES = {cached_profile_free};

static const CachedProfile *cached_profile(Store *store, const Asset *asset)
{
    CachedProfile *cached = store_find(store, &PROFILES, asset->key);
    if (!cached) {
        cached = make_cached_profile(&asset->photometry);
        store_add(store, &PROFILES, asset->key, cached, array_capacity_bytes(&cached->entries));
    }
    return cached;
}

/* Where +X goes in the shortest turn from -Y to `axis`. To +Y, that is a turn about X. */
static Double3 turned_x(Double3 axis)
{
    double level = hypot(axis.x, axis.z);
    if (level == 0) {
        return (Double3){1, 0, 0};
    }
    double x = axis.x / level;
    double z = axis.z / level;
    double versine = 1 + axis.y;
    return (Double3){1 - versine * x * x, axis.x, -versine * x * z};
}

/* Its Z is vertical angle 0, and its X the horizontal angle `first`, in degrees. */
static Basis profile_axes(const PlacedNode *placed, float first)
{
    Double3 axis = node_type(placed->node) == NODE_SPOT_LIGHT
                       ? double3_normalize(node_double3(placed->node, PROP_DIRECTION))
                       : (Double3){0, -1, 0};
    Double3 at_0 = turned_x(axis);
    Transform aim = transform_from_axes(at_0, double3_cross(at_0, axis), axis, (Double3){0});
    Transform spin = transform_rotation((Double3){0, 0, (double)first});
    aim = transform_compose(&placed->state.transform, &aim);
    Basis axes = transform_basis(&aim);
    return (Basis){from_local(axes, rounded(transform_column(&spin, 0))),
                   from_local(axes, rounded(transform_column(&spin, 1))), axes.z};
}

/* Sets what depends on the angle of the cone's edge, and gives the root mean square within it. */
static float fit_to_cone(LightProfile *profile, const CachedProfile *cached, float cos_edge)
{
    ProfileTables own = profile_tables(cached->entries.items, profile);
    CellSample edge = locate_angle(own.vertical, profile->bands, acosf(maxf(cos_edge, -1.0f)));
    profile->cone_share = lerpf(own.band_cdf[edge.cell], own.band_cdf[edge.cell + 1], edge.within);
    profile->solid_angle = (float)cached->integral * profile->cone_share;
    double squares = (double)edge.within * cached->squares[edge.cell];
    for (uint32_t band = 0; band < edge.cell; band++) {
        squares += cached->squares[band];
    }
    double cone = 2 * M_PI * (1 - (double)maxf(cos_edge, -1.0f));
    return squares < cone ? (float)sqrt(squares / cone) : 1.0f;
}

bool add_profile(Compiler *compiler, const PlacedNode *placed, PointLight *light, float *typical)
{
    Scene *scene = compiler->scene;
    const Asset *asset = request_node_file(compiler, ASSET_PHOTOMETRY, placed->node);
    if (!asset) {
        return false;
    }
    read_assets(compiler);
    if (!accept_asset(compiler, placed->node, asset)) {
        return false;
    }
    const CachedProfile *cached = cached_profile(&compiler->cache->store, asset);
    LightProfile profile = {.axes = profile_axes(placed, asset->photometry.horizontal.items[0]),
                            .bands = cached->bands,
                            .sectors = cached->sectors};
    *typical = fit_to_cone(&profile, cached, light->cos_edge);
    SceneBuffer tables = {asset->key, cached->entries.items, array_bytes(&cached->entries)};
    profile.first_entry = add_light_tables(scene, tables);
    light->profile = (uint32_t)scene->light_profiles.count;
    array_push(&scene->light_profiles, profile);
    scene->features |= FEATURE_TEXTURES;
    return true;
}
