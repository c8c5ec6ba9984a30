/* The emitters sun, sky and sunsky. Here +Y is up, -Z is north and +X is east, as in Mitsuba 0.6.
 */
#include "src/import/scene/mitsuba/translator.h"

static const double DEGREE = M_PI / 180;
static const double SUN_DIAMETER = 0.5358; /* in degrees */

/* Mitsuba's unit is a spectral irradiance of 1 W / (m^2 nm). */
static const double SUN_OUTSIDE_THE_AIR[3] = {1.98, 1.84, 1.80};
static const double SKY_STRENGTH = 0.6; /* lights the ground as Mitsuba's default sky does */

/* Since noon on the first of January 2000, in universal time. */
static double days_of(Importer *importer, Element *emitter)
{
    double year = number_parameter(importer, emitter, "year", 2010);
    double month = number_parameter(importer, emitter, "month", 7);
    double hours = number_parameter(importer, emitter, "hour", 15);
    hours += number_parameter(importer, emitter, "minute", 0) / 60;
    hours += number_parameter(importer, emitter, "second", 0) / 3600;
    hours -= number_parameter(importer, emitter, "timezone", 9);
    double day = number_parameter(importer, emitter, "day", 10) + hours / 24;
    return 367 * year - floor(7 * (year + floor((month + 9) / 12)) / 4) + floor(275 * month / 9) +
           day - 730531.5;
}

/* The low-precision formulas of the Astronomical Almanac, which are good to about 0.01 degree. */
static Double3 sun_by_the_clock(Importer *importer, Element *emitter)
{
    double days = days_of(importer, emitter);
    double latitude = DEGREE * number_parameter(importer, emitter, "latitude", 35.6894);
    double longitude = number_parameter(importer, emitter, "longitude", 139.6917);
    double anomaly = DEGREE * (357.528 + 0.9856003 * days);
    double ecliptic =
        DEGREE * (280.460 + 0.9856474 * days + 1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly));
    double obliquity = DEGREE * (23.439 - 4e-7 * days);
    double right_ascension = atan2(cos(obliquity) * sin(ecliptic), cos(ecliptic));
    double declination = asin(sin(obliquity) * sin(ecliptic));
    double hour_angle =
        DEGREE * (280.46061837 + 360.98564736629 * days + longitude) - right_ascension;
    double toward_meridian = cos(declination) * cos(hour_angle);
    return (Double3){-cos(declination) * sin(hour_angle),
                     sin(latitude) * sin(declination) + cos(latitude) * toward_meridian,
                     sin(latitude) * toward_meridian - cos(latitude) * sin(declination)};
}

/* Rayleigh scattering, aerosols by Angstrom's law, and ozone, at three wavelengths. Preetham,
 * Shirley and Smits, "A Practical Analytic Model for Daylight". */
static Input sun_irradiance(double height, double turbidity, double scale)
{
    static const double micrometres[3] = {0.61, 0.55, 0.46};
    static const double ozone[3] = {0.042, 0.030, 0.002};
    double air_mass = 1 / (height + 0.15 * pow(93.885 - acos(height) / DEGREE, -1.253));
    double aerosols = fmax(0, 0.04608 * turbidity - 0.04586);
    Input irradiance = {0};
    for (int c = 0; c < 3; c++) {
        double depth =
            0.008735 * pow(micrometres[c], -4.08) + aerosols * pow(micrometres[c], -1.3) + ozone[c];
        irradiance.rgb[c] = scale * SUN_OUTSIDE_THE_AIR[c] * exp(-air_mass * depth);
    }
    return irradiance;
}

typedef struct {
    Affine to_world;
    Double3 toward_sun; /* before to_world */
    double turbidity;
    double scale;
} Daylight;

static Daylight daylight_of(Translator *translator, Element *emitter)
{
    Importer *importer = translator->importer;
    Affine own = transform_parameter(importer, emitter, "to_world");
    if (!emitter->is_legacy) { /* Mitsuba 3 has +Z up, +X south and +Y west */
        const Affine turn = {{{0, 0, 1, 0}, {-1, 0, 0, 0}, {0, 1, 0, 0}}};
        own = affine_compose(&own, &turn);
    }
    Daylight daylight = {.to_world = affine_compose(&translator->to_world, &own),
                         .toward_sun = sun_by_the_clock(importer, emitter)};
    double direction[3];
    if (vector_parameter(importer, emitter, "sun_direction", direction)) {
        Affine to_local = affine_inverse(&own);
        daylight.toward_sun = double3_normalize(affine_times(&to_local, direction, 0));
    }
    daylight.turbidity = number_parameter(importer, emitter, "turbidity", 3);
    daylight.scale = number_parameter(importer, emitter, "scale", 1);
    return daylight;
}

static void place_sun(Translator *translator, Element *emitter, const Daylight *daylight)
{
    Importer *importer = translator->importer;
    double scale = number_parameter(importer, emitter, "sun_scale", daylight->scale);
    double diameter = number_parameter(importer, emitter, "sun_aperture", SUN_DIAMETER);
    diameter *= number_parameter(importer, emitter, "sun_radius_scale", 1);
    Double3 toward = daylight->toward_sun;
    if (toward.y <= 0 || scale == 0) {
        return;
    }
    Draft sun = draft_begin(importer, NODE_SUN, emitter->span);
    draft_double3(
        sun, PROP_DIRECTION,
        affine_times(&daylight->to_world, (double[]){-toward.x, -toward.y, -toward.z}, 0));
    draft_input(sun, PROP_IRRADIANCE,
                sun_irradiance(fmin(toward.y, 1), daylight->turbidity, scale));
    draft_number(sun, PROP_ANGLE, diameter);
    importer_place(importer, draft_finish(sun));
}

static void place_sky(Translator *translator, Element *emitter, const Daylight *daylight)
{
    Importer *importer = translator->importer;
    Double3 toward = daylight->toward_sun;
    Draft sky = draft_begin(importer, NODE_SKY, emitter->span);
    draft_number(sky, PROP_ELEVATION, atan2(toward.y, hypot(toward.x, toward.z)) / DEGREE);
    draft_number(sky, PROP_AZIMUTH, atan2(toward.x, -toward.z) / DEGREE);
    draft_number(sky, PROP_HAZE, (daylight->turbidity - 1) / 2);
    draft_number(sky, PROP_STRENGTH,
                 SKY_STRENGTH * number_parameter(importer, emitter, "sky_scale", daylight->scale));
    draft_bool(sky, PROP_SUN, false);
    place_turned(translator, draft_finish(sky), &daylight->to_world, emitter->span);
    translator->has_environment = true;
}

void place_daylight(Translator *translator, Element *emitter)
{
    importer_warn(translator->importer, emitter->span,
                  "the emitter '%s' has another model of the air", emitter->type);
    Daylight daylight = daylight_of(translator, emitter);
    if (!has_type(emitter, "sky")) {
        place_sun(translator, emitter, &daylight);
    }
    if (!has_type(emitter, "sun")) {
        place_sky(translator, emitter, &daylight);
    }
}
