/* The colour space that an image declares: a tone curve for each channel, and primaries. */
#pragma once

#include "src/import/image/bytes.h"
#include "src/import/image/texels.h"

/* So many that each 8-bit value is one of the samples. */
enum { CURVE_SAMPLES = 4 * 255 + 1 };

/* The linear values of evenly spaced stored ones, from 0 to 1. */
typedef struct {
    float samples[CURVE_SAMPLES];
} ToneCurve;

/* ICC's parametric curve: (a x + b)^gamma + e from x = d on, and c x + f below that. */
typedef struct {
    double gamma, a, b, c, d, e, f;
} CurveParameters;

typedef struct {
    double m[3][3];
} ColorMatrix;

/* The CIE x and y of red, green, blue and white. */
typedef struct {
    double xy[4][2];
} Primaries;

struct ColorTransform {
    bool has_curves;
    ToneCurve curves[3];
    float matrix[3][3];
};

extern const CurveParameters SRGB_CURVE;
extern const Primaries REC_709, REC_2020, DISPLAY_P3, ACES_AP0, ACES_AP1;

/* Primaries that make X, Y and Z the channels, where equal values are white. */
extern const Primaries CIE_XYZ;

void tone_curve_sample(ToneCurve *curve, CurveParameters parameters);

/* A plain power. Writers mean sRGB by a gamma of 2.2, and browsers read it so. */
CurveParameters curve_of_gamma(double gamma);

/* From RGB with these primaries to XYZ. Those that span no space, such as the zeros that some
 * writers leave, are taken for Rec. 709. */
ColorMatrix rgb_to_xyz(const Primaries *primaries);

/* From the RGB that `to_xyz` takes to Rec. 709, with its white adapted to D65. */
ColorMatrix adapted_to_rec_709(ColorMatrix to_xyz);

/* From XYZ to Rec. 709, with no adaptation. */
ColorMatrix xyz_to_rec_709(void);

/* Each records the colour space in texels whose format is set. Floats are linear, whatever the
 * curves say; `curves` has three, or is NULL for linear values. */
void declare_color_space(Texels *texels, const ToneCurve *curves, ColorMatrix to_rec_709);
void declare_primaries(Texels *texels, CurveParameters curve, const Primaries *primaries);

/* The same for an ICC profile. One that is empty declares nothing. */
void declare_icc_profile(Texels *texels, Bytes profile);

void color_transform_apply(const ColorTransform *transform, float rgb[3]);
