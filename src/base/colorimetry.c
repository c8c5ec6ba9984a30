#include "src/base/colorimetry.h"

#include <math.h>

static double lobe(double nanometres, double peak, double width_below, double width_above)
{
    double t = (nanometres - peak) / (nanometres < peak ? width_below : width_above);
    return exp(-0.5 * t * t);
}

/* The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley in "Simple Analytic Approximations
 * to the CIE XYZ Color Matching Functions". */
void add_spectral_light(double xyz[3], double nm, double power)
{
    xyz[0] += power * (1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                       0.065 * lobe(nm, 501.1, 20.4, 26.2));
    xyz[1] += power * (0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1));
    xyz[2] += power * (1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8));
}

double planck(double nanometres, double kelvin)
{
    const double second_radiation_constant = 1.438777e7; /* nm K */
    return pow(nanometres, -5) / expm1(second_radiation_constant / (nanometres * kelvin));
}

void xyz_to_rec709(const double xyz[3], double rgb[3])
{
    rgb[0] = 3.2409699 * xyz[0] - 1.5373832 * xyz[1] - 0.4986108 * xyz[2];
    rgb[1] = -0.9692436 * xyz[0] + 1.8759675 * xyz[1] + 0.0415551 * xyz[2];
    rgb[2] = 0.0556301 * xyz[0] - 0.2039770 * xyz[1] + 1.0569715 * xyz[2];
}

double planck_color(double kelvin, double rgb[3])
{
    double xyz[3] = {0};
    for (int nm = FIRST_NANOMETRE; nm <= LAST_NANOMETRE; nm += NANOMETRE_STEP) {
        add_spectral_light(xyz, nm, planck(nm, kelvin));
    }
    if (!(xyz[1] > 1e-300)) {
        rgb[0] = rgb[1] = rgb[2] = 1;
        return 0;
    }
    xyz_to_rec709(xyz, rgb);
    /* Low temperatures lie outside the Rec. 709 gamut, so negative components are clamped. */
    for (int c = 0; c < 3; c++) {
        rgb[c] = fmax(0, rgb[c]);
    }
    double luminance = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    for (int c = 0; c < 3; c++) {
        rgb[c] /= luminance;
    }
    return xyz[1];
}
