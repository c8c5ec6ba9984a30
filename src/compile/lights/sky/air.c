#include "src/compile/lights/sky/air.h"

#include "kernels/math/scalar.h"

#define MOLECULE_SCALE_HEIGHT 8.0f
#define AEROSOL_SCALE_HEIGHT 1.5f
#define OZONE_HEIGHT 24.0f
#define OZONE_SPREAD 7.0f

/* At 550 nm, for a haze of 1. With 15 mm of water vapour that is a Linke turbidity of 3. */
#define AEROSOL_DEPTH 0.08
#define AEROSOL_ALBEDO 0.9
#define ANGSTROM_EXPONENT 1.3

enum { SUN_STEPS = 16 };

/* Rayleigh's depth is the usual power law for sea level. Ozone's Chappuis band is a bell curve, for
 * 300 Dobson units; it is what keeps the zenith blue at dusk. */
Air air_with_haze(double haze)
{
    Air air;
    for (int i = 0; i < WAVELENGTHS; i++) {
        double nm = wavelength(i);
        double aerosols = haze * AEROSOL_DEPTH * pow(nm / 550, -ANGSTROM_EXPONENT);
        float scattering = (float)(aerosols * AEROSOL_ALBEDO);
        air.rayleigh.at[i] = (float)(0.008735 * pow(nm / 1000, -4.08));
        air.aerosol_forward.at[i] = scattering * FORWARD_SHARE;
        air.aerosol_broad.at[i] = scattering * (1.0f - FORWARD_SHARE);
        air.aerosol_absorption.at[i] = (float)(aerosols * (1 - AEROSOL_ALBEDO));
        air.ozone_absorption.at[i] = (float)(0.0375 * exp(-0.5 * pow((nm - 595) / 54, 2)));
    }
    return air;
}

Amounts air_density(double height)
{
    float h = (float)height;
    float from_ozone = (h - OZONE_HEIGHT) / OZONE_SPREAD;
    return (Amounts){expf(-h / MOLECULE_SCALE_HEIGHT) / MOLECULE_SCALE_HEIGHT,
                     expf(-h / AEROSOL_SCALE_HEIGHT) / AEROSOL_SCALE_HEIGHT,
                     expf(-0.5f * square(from_ozone)) / (OZONE_SPREAD * sqrtf(2.0f * PI))};
}

static Amounts add_amounts(Amounts a, Amounts b, float b_factor)
{
    return (Amounts){a.molecules + b_factor * b.molecules, a.aerosols + b_factor * b.aerosols,
                     a.ozone + b_factor * b.ozone};
}

Spectrum wide_scattering(const Air *air, Amounts amounts)
{
    Spectrum depth = {{0}};
    spectrum_add(&depth, &air->rayleigh, amounts.molecules);
    spectrum_add(&depth, &air->aerosol_broad, amounts.aerosols);
    return depth;
}

static Spectrum reduced_depth(const Air *air, Amounts amounts)
{
    Spectrum depth = wide_scattering(air, amounts);
    spectrum_add(&depth, &air->aerosol_absorption, amounts.aerosols);
    spectrum_add(&depth, &air->ozone_absorption, amounts.ozone);
    return depth;
}

static Spectrum transmittance_of(Spectrum depth)
{
    for (int i = 0; i < WAVELENGTHS; i++) {
        depth.at[i] = transmittance_at_depth(depth.at[i]);
    }
    return depth;
}

Spectrum reduced_transmittance(const Air *air, Amounts amounts)
{
    return transmittance_of(reduced_depth(air, amounts));
}

Spectrum direct_transmittance(const Air *air, Amounts amounts)
{
    Spectrum depth = reduced_depth(air, amounts);
    spectrum_add(&depth, &air->aerosol_forward, amounts.aerosols);
    return transmittance_of(depth);
}

double horizon_mu(double radius)
{
    return -sqrt(fmax(1 - (GROUND_RADIUS / radius) * (GROUND_RADIUS / radius), 0));
}

/* A ray's line, by where it comes nearest to the Earth's centre. */
typedef struct {
    double nearest; /* the distance along the ray, which may be behind it */
    double radius_squared;
} Line;

static Line line_of(double radius, double mu)
{
    return (Line){-radius * mu, radius * radius * (1 - mu * mu)};
}

/* From the nearest point to where the line crosses this radius. */
static double half_chord(Line line, double radius)
{
    return sqrt(fmax(radius * radius - line.radius_squared, 0));
}

/* Steps grow with the square of their index, from the lowest point, where the air is densest. */
static AirStep step_along(Line line, double lowest, double highest, int index, int count)
{
    double s = (index + 0.5) / count;
    double distance = lowest + (highest - lowest) * s * s * s;
    double past = distance - line.nearest;
    double radius = sqrt(line.radius_squared + past * past);
    float length = (float)(3 * s * s * fabs(highest - lowest) / count);
    return (AirStep){.distance = distance,
                     .radius = radius,
                     .amounts =
                         add_amounts((Amounts){0}, air_density(radius - GROUND_RADIUS), length)};
}

SunPath path_to_sun(double radius, double sun_mu)
{
    double horizon = horizon_mu(radius);
    SunPath path = {.visible = clampf((float)(0.5 + (sun_mu - horizon) / (2 * SUN_RADIUS)), 0, 1)};
    Line line = line_of(radius, fmax(sun_mu, horizon));
    double lowest = fmax(line.nearest, 0);
    double ends[] = {line.nearest + half_chord(line, GROUND_RADIUS + AIR_HEIGHT), 0};
    for (int side = 0; path.visible > 0.0f && side < (lowest > 0 ? 2 : 1); side++) {
        for (int i = 0; i < SUN_STEPS; i++) {
            Amounts within = step_along(line, lowest, ends[side], i, SUN_STEPS).amounts;
            path.amounts = add_amounts(path.amounts, within, 1.0f);
        }
    }
    return path;
}

static void find_reaches(AirRay *ray, const Air *air)
{
    Amounts before = {0};
    for (AirStep *step = ray->steps; step < ray->steps + ray->count; step++) {
        Spectrum depth = reduced_depth(air, step->amounts);
        step->reach = reduced_transmittance(air, before);
        for (int i = 0; i < WAVELENGTHS; i++) {
            step->reach.at[i] *= mean_transmittance(depth.at[i]);
        }
        step->aerosols_before = before.aerosols + 0.5f * step->amounts.aerosols;
        before = add_amounts(before, step->amounts, 1.0f);
    }
    ray->transmittance = reduced_transmittance(air, before);
}

void trace_air(AirRay *ray, const Air *air, double radius, double mu, int count)
{
    Line line = line_of(radius, mu);
    ray->meets_ground = mu < horizon_mu(radius);
    double lowest =
        fmax(line.nearest - (ray->meets_ground ? half_chord(line, GROUND_RADIUS) : 0), 0);
    ray->length =
        ray->meets_ground ? lowest : line.nearest + half_chord(line, GROUND_RADIUS + AIR_HEIGHT);
    ray->count = 0;
    for (int i = count; lowest > 0 && i-- > 0;) {
        ray->steps[ray->count++] = step_along(line, lowest, 0, i, count);
    }
    for (int i = 0; ray->length > lowest && i < count; i++) {
        ray->steps[ray->count++] = step_along(line, lowest, ray->length, i, count);
    }
    find_reaches(ray, air);
}
