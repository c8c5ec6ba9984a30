/* Successive orders of scattering: each order's light is gathered from the last one's, which is
 * taken to be scattered isotropically. The orders soon fall by a constant ratio, so the rest of
 * them are a geometric series, as in Hillaire, "A Scalable and Production Ready Sky and Atmosphere
 * Rendering Technique", 2020. */
#include "src/compile/lights/sky/diffuse_light.h"

#include "src/base/memory.h"

enum { ORDERS = 4, GATHER_STEPS = 10, AZIMUTHS = 4, RINGS_ABOVE = 8, RINGS_BELOW = 5 };

/* The table's sun angles are closest together in twilight, and end where all is dark. */
#define TWILIGHT_MU (-0.07f)
#define TWILIGHT_WIDTH 0.35f
#define NIGHT_MU (-0.45f)

static float warped_mu(float sun_mu)
{
    float from_twilight = sun_mu - TWILIGHT_MU;
    return from_twilight / (fabsf(from_twilight) + TWILIGHT_WIDTH);
}

static double column_mu(int column)
{
    float warped =
        lerpf(warped_mu(NIGHT_MU), warped_mu(1.0f), (float)column / (LIGHT_SUN_ANGLES - 1));
    return (double)minf(TWILIGHT_MU + TWILIGHT_WIDTH * warped / (1.0f - fabsf(warped)), 1.0f);
}

static double row_radius(int row)
{
    return GROUND_RADIUS + AIR_HEIGHT * pow((double)row / (LIGHT_HEIGHTS - 1), 2);
}

/* Between two entries of a table. */
typedef struct {
    int before;
    float blend;
} Between;

static Between between(float place, int count)
{
    float position = clampf(place, 0.0f, 1.0f) * (float)(count - 1);
    int before = position < (float)(count - 1) ? (int)position : count - 2;
    return (Between){before, position - (float)before};
}

static Between row_of(double radius)
{
    return between(safe_sqrt((float)((radius - GROUND_RADIUS) / AIR_HEIGHT)), LIGHT_HEIGHTS);
}

static void add_from_row(Spectrum *sum, const Spectrum *row, double sun_mu, float factor)
{
    float night = warped_mu(NIGHT_MU);
    Between column =
        between((warped_mu((float)sun_mu) - night) / (warped_mu(1.0f) - night), LIGHT_SUN_ANGLES);
    spectrum_add(sum, &row[column.before], factor * (1.0f - column.blend));
    spectrum_add(sum, &row[column.before + 1], factor * column.blend);
}

Spectrum mean_radiance_at(const DiffuseLight *light, double radius, double sun_mu)
{
    Between row = row_of(radius);
    Spectrum radiance = {{0}};
    add_from_row(&radiance, light->mean_radiance[row.before], sun_mu, 1.0f - row.blend);
    add_from_row(&radiance, light->mean_radiance[row.before + 1], sun_mu, row.blend);
    return radiance;
}

static void find_sunlight(DiffuseLight *light, const Air *air)
{
    *light = (DiffuseLight){0};
    for (int row = 0; row < LIGHT_HEIGHTS; row++) {
        for (int column = 0; column < LIGHT_SUN_ANGLES; column++) {
            SunPath path = path_to_sun(row_radius(row), column_mu(column));
            Spectrum passed = reduced_transmittance(air, path.amounts);
            spectrum_add(&light->mean_radiance[row][column], &passed, path.visible / (4.0f * PI));
            if (row == 0) {
                spectrum_add(&light->ground_irradiance[column], &passed,
                             path.visible * maxf((float)column_mu(column), 0.0f));
            }
        }
    }
}

/* All the directions at one angle to the zenith. */
typedef struct {
    double mu;
    float share; /* of the sphere */
} Ring;

/* They crowd toward the horizon, where the air is brightest and ends abruptly. */
static Ring ring_at(double radius, int index)
{
    bool is_above = index < RINGS_ABOVE;
    int count = is_above ? RINGS_ABOVE : RINGS_BELOW;
    double s = ((is_above ? index : index - RINGS_ABOVE) + 0.5) / count;
    double span = (is_above ? 1 : -1) - horizon_mu(radius);
    return (Ring){horizon_mu(radius) + span * s * s, (float)(fabs(span) * s / count)};
}

/* The sun's mu at a point of a ray is (radius * sun_mu + distance * cosine) / (its radius), where
 * the cosine is that of the ray's angle to the sun. */
typedef struct {
    double origin_term;
    double cosines[AZIMUTHS];
} SunAngles;

static SunAngles sun_angles(double radius, double mu, double sun_mu)
{
    SunAngles angles = {.origin_term = radius * sun_mu};
    double level = sqrt((1 - mu * mu) * (1 - sun_mu * sun_mu));
    for (int i = 0; i < AZIMUTHS; i++) {
        angles.cosines[i] = mu * sun_mu + level * cos(M_PI * (i + 0.5) / AZIMUTHS);
    }
    return angles;
}

/* The mean over the ring, of the radiance that the last order sends along its rays. */
static Spectrum ring_radiance(const DiffuseLight *last, const Air *air, const AirRay *ray,
                              const SunAngles *angles)
{
    Spectrum radiance = {{0}};
    for (const AirStep *step = ray->steps; step < ray->steps + ray->count; step++) {
        Spectrum source = {{0}};
        for (int i = 0; i < AZIMUTHS; i++) {
            double sun_mu =
                (angles->origin_term + step->distance * angles->cosines[i]) / step->radius;
            Spectrum there = mean_radiance_at(last, step->radius, sun_mu);
            spectrum_add_product(&source, &there, &step->reach, 1.0f / AZIMUTHS);
        }
        Spectrum scattering = wide_scattering(air, step->amounts);
        spectrum_add_product(&radiance, &source, &scattering, 1.0f);
    }
    Spectrum irradiance = {{0}};
    for (int i = 0; ray->meets_ground && i < AZIMUTHS; i++) {
        double sun_mu = (angles->origin_term + ray->length * angles->cosines[i]) / GROUND_RADIUS;
        add_from_row(&irradiance, last->ground_irradiance, sun_mu, 1.0f / AZIMUTHS);
    }
    spectrum_add_product(&radiance, &irradiance, &ray->transmittance, GROUND_ALBEDO * INV_PI);
    return radiance;
}

static void gather_row(DiffuseLight *next, const DiffuseLight *last, const Air *air, int row)
{
    double radius = row_radius(row);
    for (int index = 0; index < RINGS_ABOVE + RINGS_BELOW; index++) {
        Ring ring = ring_at(radius, index);
        AirRay ray;
        trace_air(&ray, air, radius, ring.mu, GATHER_STEPS);
        /* The first column stays dark, as all of the night beyond it is. */
        for (int column = 1; column < LIGHT_SUN_ANGLES; column++) {
            SunAngles angles = sun_angles(radius, ring.mu, column_mu(column));
            Spectrum radiance = ring_radiance(last, air, &ray, &angles);
            spectrum_add(&next->mean_radiance[row][column], &radiance, ring.share);
            if (row == 0 && ring.mu > 0) {
                spectrum_add(&next->ground_irradiance[column], &radiance,
                             4.0f * PI * ring.share * (float)ring.mu);
            }
        }
    }
}

static void add_order(DiffuseLight *sum, const DiffuseLight *order, const Spectrum *factors)
{
    for (int column = 0; column < LIGHT_SUN_ANGLES; column++) {
        for (int row = 0; row < LIGHT_HEIGHTS; row++) {
            spectrum_add_product(&sum->mean_radiance[row][column],
                                 &order->mean_radiance[row][column], factors, 1.0f);
        }
        spectrum_add_product(&sum->ground_irradiance[column], &order->ground_irradiance[column],
                             factors, 1.0f);
    }
}

/* How many times its own light the order makes, with all that follow it. */
static Spectrum series_factors(const DiffuseLight *order, const DiffuseLight *before)
{
    Spectrum totals[2] = {0};
    for (int row = 0; row < LIGHT_HEIGHTS; row++) {
        spectrum_add(&totals[0], &before->mean_radiance[row][LIGHT_SUN_ANGLES - 1], 1.0f);
        spectrum_add(&totals[1], &order->mean_radiance[row][LIGHT_SUN_ANGLES - 1], 1.0f);
    }
    Spectrum factors;
    for (int i = 0; i < WAVELENGTHS; i++) {
        factors.at[i] = 1.0f / (1.0f - totals[1].at[i] / totals[0].at[i]);
    }
    return factors;
}

void find_diffuse_light(DiffuseLight *light, const Air *air)
{
    DiffuseLight *orders = allocate(ORDERS + 1, sizeof *orders);
    find_sunlight(&orders[0], air);
    for (int order = 1; order <= ORDERS; order++) {
#pragma omp parallel for schedule(dynamic)
        for (int row = 0; row < LIGHT_HEIGHTS; row++) {
            gather_row(&orders[order], &orders[order - 1], air, row);
        }
    }
    Spectrum whole = direct_transmittance(air, (Amounts){0});
    Spectrum series = series_factors(&orders[ORDERS], &orders[ORDERS - 1]);
    *light = (DiffuseLight){0};
    for (int order = 1; order <= ORDERS; order++) {
        add_order(light, &orders[order], order < ORDERS ? &whole : &series);
    }
    release(orders);
}
