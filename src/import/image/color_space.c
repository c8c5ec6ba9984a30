#include "src/import/image/color_space.h"

#include <math.h>

#include "kernels/math/color.h"
#include "src/base/memory.h"

/* Profiles of one space differ by rounding and by their age. Within these they count as the same,
 * which is about one 8-bit step of a middle grey. */
#define CURVE_TOLERANCE 0.002f
#define MATRIX_TOLERANCE 0.004

const CurveParameters SRGB_CURVE = {
    SRGB_GAMMA, 1 / SRGB_SCALE, SRGB_OFFSET / SRGB_SCALE, 1 / SRGB_SLOPE, SRGB_KNEE, 0, 0};
static const CurveParameters LINEAR_CURVE = {.gamma = 1, .a = 1};

const Primaries REC_709 = {{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}, {0.3127, 0.329}}};
const Primaries REC_2020 = {{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}, {0.3127, 0.329}}};
const Primaries DISPLAY_P3 = {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.3127, 0.329}}};
const Primaries ACES_AP0 = {{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, {0.32168, 0.33767}}};
const Primaries ACES_AP1 = {{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, {0.32168, 0.33767}}};
const Primaries CIE_XYZ = {{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}}};

static const ColorMatrix IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* From XYZ to the cone responses of Bradford's chromatic adaptation, which ICC profiles use too. */
static const ColorMatrix BRADFORD = {
    {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};

static ColorMatrix product(ColorMatrix a, ColorMatrix b)
{
    ColorMatrix result = {0};
    for (int i = 0; i < 9; i++) {
        for (int k = 0; k < 3; k++) {
            result.m[i / 3][i % 3] += a.m[i / 3][k] * b.m[k][i % 3];
        }
    }
    return result;
}

static double cofactor(const ColorMatrix *a, int row, int column)
{
    const double *upper = a->m[(row + 1) % 3];
    const double *lower = a->m[(row + 2) % 3];
    return upper[(column + 1) % 3] * lower[(column + 2) % 3] -
           upper[(column + 2) % 3] * lower[(column + 1) % 3];
}

/* That of a singular matrix is not finite. */
static ColorMatrix inverse(ColorMatrix a)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        determinant += a.m[0][i] * cofactor(&a, 0, i);
    }
    ColorMatrix result;
    for (int i = 0; i < 9; i++) {
        result.m[i / 3][i % 3] = cofactor(&a, i % 3, i / 3) / determinant;
    }
    return result;
}

static bool is_near(ColorMatrix a, ColorMatrix b, double tolerance)
{
    bool is_close = true;
    for (int i = 0; i < 9; i++) {
        is_close &= fabs(a.m[i / 3][i % 3] - b.m[i / 3][i % 3]) <= tolerance;
    }
    return is_close;
}

/* No real colour space comes near this bound, and NaN fails it. */
static bool is_usable(ColorMatrix a)
{
    return is_near(a, IDENTITY, 1000);
}

static double row_sum(const ColorMatrix *a, int row)
{
    return a->m[row][0] + a->m[row][1] + a->m[row][2];
}

/* Each primary is scaled so that the three add up to the white, with a luminance of 1. */
ColorMatrix rgb_to_xyz(const Primaries *primaries)
{
    const double *white = primaries->xy[3];
    ColorMatrix directions;
    for (int i = 0; i < 3; i++) {
        directions.m[0][i] = primaries->xy[i][0];
        directions.m[1][i] = primaries->xy[i][1];
        directions.m[2][i] = 1 - primaries->xy[i][0] - primaries->xy[i][1];
    }
    ColorMatrix white_xyz = {{{white[0] / white[1]}, {1}, {(1 - white[0] - white[1]) / white[1]}}};
    ColorMatrix amounts = product(inverse(directions), white_xyz);
    ColorMatrix scales = {
        {{amounts.m[0][0], 0, 0}, {0, amounts.m[1][0], 0}, {0, 0, amounts.m[2][0]}}};
    ColorMatrix to_xyz = product(directions, scales);
    return is_usable(to_xyz) ? to_xyz : rgb_to_xyz(&REC_709);
}

ColorMatrix xyz_to_rec_709(void)
{
    return inverse(rgb_to_xyz(&REC_709));
}

/* White is (1, 1, 1) in both spaces, so its cone responses are the sums of the rows. */
ColorMatrix adapted_to_rec_709(ColorMatrix to_xyz)
{
    ColorMatrix from = product(BRADFORD, to_xyz);
    ColorMatrix to = product(BRADFORD, rgb_to_xyz(&REC_709));
    ColorMatrix gains = {0};
    for (int i = 0; i < 3; i++) {
        gains.m[i][i] = row_sum(&to, i) / row_sum(&from, i);
    }
    ColorMatrix result = product(inverse(to), product(gains, from));
    return is_usable(result) ? result : IDENTITY;
}

void tone_curve_sample(ToneCurve *curve, CurveParameters p)
{
    for (int i = 0; i < CURVE_SAMPLES; i++) {
        double x = (double)i / (CURVE_SAMPLES - 1);
        double y = x >= p.d ? pow(fmax(p.a * x + p.b, 0), p.gamma) + p.e : p.c * x + p.f;
        curve->samples[i] = (float)fmin(fmax(y, 0), 1);
    }
}

CurveParameters curve_of_gamma(double gamma)
{
    return fabs(gamma - 2.2) < 0.03 ? SRGB_CURVE : (CurveParameters){.gamma = gamma, .a = 1};
}

static bool curves_follow(const ToneCurve *curves, CurveParameters parameters)
{
    ToneCurve wanted;
    tone_curve_sample(&wanted, parameters);
    bool is_close = true;
    for (int channel = 0; channel < 3; channel++) {
        for (int i = 0; i < CURVE_SAMPLES; i++) {
            is_close &= fabsf(curves[channel].samples[i] - wanted.samples[i]) <= CURVE_TOLERANCE;
        }
    }
    return is_close;
}

void declare_color_space(Texels *texels, const ToneCurve *curves, ColorMatrix to_rec_709)
{
    texels->is_linear =
        !curves || texels->format == TEXELS_FLOAT || curves_follow(curves, LINEAR_CURVE);
    if (is_near(to_rec_709, IDENTITY, MATRIX_TOLERANCE) &&
        (texels->is_linear || curves_follow(curves, SRGB_CURVE))) {
        return;
    }
    ColorTransform *transform = allocate(1, sizeof *transform);
    transform->has_curves = !texels->is_linear;
    if (transform->has_curves) {
        memcpy(transform->curves, curves, sizeof transform->curves);
    }
    for (int i = 0; i < 9; i++) {
        transform->matrix[i / 3][i % 3] = (float)to_rec_709.m[i / 3][i % 3];
    }
    texels->transform = transform;
}

void declare_primaries(Texels *texels, CurveParameters curve, const Primaries *primaries)
{
    ToneCurve curves[3];
    tone_curve_sample(&curves[0], curve);
    curves[1] = curves[0];
    curves[2] = curves[0];
    declare_color_space(texels, curves, adapted_to_rec_709(rgb_to_xyz(primaries)));
}

static float tone_curve_at(const ToneCurve *curve, float stored)
{
    float position = minf(stored, 1.0f) * (CURVE_SAMPLES - 1);
    uint32_t before = min_word((uint32_t)position, CURVE_SAMPLES - 2);
    const float *samples = curve->samples + before;
    return samples[0] + (position - (float)before) * (samples[1] - samples[0]);
}

void color_transform_apply(const ColorTransform *transform, float rgb[3])
{
    float linear[3];
    for (int i = 0; i < 3; i++) {
        linear[i] = transform->has_curves ? tone_curve_at(&transform->curves[i], rgb[i]) : rgb[i];
    }
    for (int i = 0; i < 3; i++) {
        const float *row = transform->matrix[i];
        rgb[i] = row[0] * linear[0] + row[1] * linear[1] + row[2] * linear[2];
    }
}
