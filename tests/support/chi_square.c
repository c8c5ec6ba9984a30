/* Directions are counted in bins of polar angle and azimuth, and the density is integrated over the
 * same bins. One more bin takes the draws that gave no direction, or one outside the cone. */
#include "tests/support/chi_square.h"

#include "kernels/math/basis.h"
#include "kernels/sampling/hash.h"

enum { RINGS = 16, SECTORS = 32, MISSED = RINGS * SECTORS, BIN_COUNT };
enum { LEAST_DEPTH = 2, GREATEST_DEPTH = 9, DEFAULT_SAMPLE_COUNT = 100000 };

/* In samples: the error allowed in one patch, and the fewest for which Pearson's statistic holds.
 */
static const double PATCH_TOLERANCE = 0.25;
static const double LEAST_EXPECTED = 10;

typedef struct {
    const ChiSquareTest *test;
    Basis frame;
    double ring_width, sector_width;
    int sample_count;
    double observed[BIN_COUNT];
    double expected[BIN_COUNT];
} Histogram;

float seeded_uniform(uint32_t seed, uint32_t index)
{
    return unit_float(hash_with(hash_word(seed), index));
}

static int bin_of(const Histogram *histogram, Vec3 direction)
{
    Vec3 local = to_local(histogram->frame, direction);
    double theta = atan2f(hypotf(local.x, local.y), local.z);
    double phi = atan2f(local.y, local.x) + PI;
    double ring = theta / histogram->ring_width;
    int sector = (int)(phi / histogram->sector_width) % SECTORS;
    return ring < RINGS ? (int)ring * SECTORS + sector : MISSED;
}

/* False if a direction is not of unit length. */
static bool count_samples(Histogram *histogram)
{
    const ChiSquareTest *test = histogram->test;
    for (int i = 0; i < histogram->sample_count; i++) {
        float u_choice = seeded_uniform(test->seed, 3 * i);
        Vec2 u = {seeded_uniform(test->seed, 3 * i + 1), seeded_uniform(test->seed, 3 * i + 2)};
        Vec3 direction;
        if (!test->sample(test->context, u_choice, u, &direction)) {
            histogram->observed[MISSED]++;
        } else if (fabsf(length(direction) - 1.0f) < 1e-3f) {
            histogram->observed[bin_of(histogram, direction)]++;
        } else {
            return false;
        }
    }
    return true;
}

/* Samples expected per unit of theta and of phi. */
static double density(const Histogram *histogram, double theta, double phi)
{
    float sine = sinf((float)theta);
    Vec3 local = {-sine * cosf((float)phi), -sine * sinf((float)phi), cosf((float)theta)};
    const ChiSquareTest *test = histogram->test;
    float pdf = test->pdf(test->context, from_local(histogram->frame, local));
    return pdf >= 0.0f ? (double)(pdf * sine) * histogram->sample_count : (double)NAN;
}

/* Samples expected in the patch with this centre, `depth` halvings smaller than a bin. A patch is
 * split while its centre and corners disagree, which also tracks down the edges of a density. */
static double integrate(const Histogram *histogram, double theta, double phi, int depth)
{
    double height = histogram->ring_width / (1 << depth);
    double width = histogram->sector_width / (1 << depth);
    if (depth >= LEAST_DEPTH + histogram->test->detail) {
        double centre = density(histogram, theta, phi) * height * width;
        double corners = 0;
        for (int i = 0; i < 4; i++) {
            /* Just inside the patch, since a density may jump at its border, the horizon. */
            double corner_theta = theta + (i & 1 ? 0.499 : -0.499) * height;
            double corner_phi = phi + (i & 2 ? 0.499 : -0.499) * width;
            corners += density(histogram, corner_theta, corner_phi) * height * width / 4;
        }
        if (depth == GREATEST_DEPTH || !(fabs(centre - corners) > PATCH_TOLERANCE)) {
            return (2 * centre + corners) / 3;
        }
    }
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        double quarter_theta = theta + (i & 1 ? 0.25 : -0.25) * height;
        double quarter_phi = phi + (i & 2 ? 0.25 : -0.25) * width;
        sum += integrate(histogram, quarter_theta, quarter_phi, depth + 1);
    }
    return sum;
}

/* False if the density is not finite, or integrates to more than 1. */
static bool integrate_bins(Histogram *histogram)
{
    double total = 0;
    for (int ring = 0; ring < RINGS; ring++) {
        for (int sector = 0; sector < SECTORS; sector++) {
            double theta = (ring + 0.5) * histogram->ring_width;
            double phi = (sector + 0.5) * histogram->sector_width;
            double expected = integrate(histogram, theta, phi, 0);
            histogram->expected[ring * SECTORS + sector] = expected;
            total += expected;
        }
    }
    histogram->expected[MISSED] = fmax(histogram->sample_count - total, 0);
    return total < 1.005 * histogram->sample_count;
}

/* The upper tail of the chi-square distribution, whose cube root is nearly normal. Wilson and
 * Hilferty, "The Distribution of Chi-Square", 1931. */
static double upper_tail(double statistic, int degrees_of_freedom)
{
    double variance = 2.0 / (9 * degrees_of_freedom);
    double deviation = cbrt(statistic / degrees_of_freedom) - (1 - variance);
    return erfc(deviation / sqrt(2 * variance)) / 2;
}

/* Bins that expect few samples are pooled. */
static double compare_bins(const Histogram *histogram)
{
    double statistic = 0;
    int degrees_of_freedom = 0;
    double pooled_excess = 0;
    double pooled_expected = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        double expected = histogram->expected[bin];
        double excess = histogram->observed[bin] - expected;
        if (expected < LEAST_EXPECTED) {
            pooled_excess += excess;
            pooled_expected += expected;
        } else {
            statistic += excess * excess / expected;
            degrees_of_freedom++;
        }
    }
    statistic += pooled_excess * pooled_excess / fmax(pooled_expected, LEAST_EXPECTED);
    return degrees_of_freedom > 1 ? upper_tail(statistic, degrees_of_freedom) : 0;
}

double chi_square_p_value(const ChiSquareTest *test)
{
    bool has_axis = dot(test->axis, test->axis) > 0.0f;
    Histogram histogram = {
        .test = test,
        .frame = basis_from_normal(has_axis ? normalize(test->axis) : vec3(0, 0, 1)),
        .ring_width = (test->half_angle > 0.0f ? (double)test->half_angle : M_PI) / RINGS,
        .sector_width = 2 * M_PI / SECTORS,
        .sample_count = test->sample_count > 0 ? test->sample_count : DEFAULT_SAMPLE_COUNT,
    };
    if (!count_samples(&histogram) || !integrate_bins(&histogram)) {
        return 0;
    }
    return compare_bins(&histogram);
}
