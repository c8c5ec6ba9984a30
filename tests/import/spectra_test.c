/* Spectra as RGB. */
#include "src/import/spectra/spectra.h"

#include <criterion/criterion.h>
#include <math.h>

#include "src/base/memory.h"

static void expect_rgb(const double rgb[3], double r, double g, double b, double tolerance)
{
    cr_expect(fabs(rgb[0] - r) < tolerance && fabs(rgb[1] - g) < tolerance &&
                  fabs(rgb[2] - b) < tolerance,
              "[%g, %g, %g], not [%g, %g, %g]", rgb[0], rgb[1], rgb[2], r, g, b);
}

Test(spectra, flat_ones)
{
    double rgb[3];
    spectrum_to_reflectance((Spectrum){(double[]){500, 0.4, 600, 0.4}, 2}, rgb);
    expect_rgb(rgb, 0.4, 0.4, 0.4, 1e-9);
    spectrum_to_radiance((Spectrum){(double[]){300, 1, 900, 1}, 2}, rgb);
    expect_rgb(rgb, 1.205, 0.948, 0.909, 0.01); /* illuminant E */
    spectrum_to_radiance((Spectrum){(double[]){800, 1, 900, 1}, 2}, rgb);
    expect_rgb(rgb, 0, 0, 0, 1e-9);
}

/* Illuminant A is a black body at 2856 K. The peak is 4.0957e-15 T^5. */
Test(spectra, black_bodies)
{
    double rgb[3];
    double named[3];
    cr_assert(named_illuminant("a", named));
    blackbody_to_rgb(2856, rgb);
    expect_rgb(rgb, named[0], named[1], named[2], 0.02);
    cr_expect_float_eq(blackbody_peak(5000) / (4.0957e-15 * pow(5000, 5)), 1, 1e-4);
    cr_expect_float_eq(blackbody_to_rgb(5200, rgb) / blackbody_peak(5200), 0.99, 0.01);
    cr_expect_eq(blackbody_to_rgb(1, rgb), 0);
}

Test(spectra, dispersion_and_names)
{
    Dielectric sampled = spectrum_to_dielectric(
        (Spectrum){(double[]){486.13, 1.52238, 587.56, 1.5168, 656.27, 1.51432}, 3});
    Dielectric named;
    cr_assert(named_dielectric("bk7", &named));
    cr_expect_float_eq(sampled.ior, named.ior, 1e-4);
    cr_expect_float_eq(sampled.abbe, named.abbe, 0.1);
    double eta[3];
    double k[3];
    cr_assert(named_metal("AU", eta, k));
    for (int c = 0; c < 3; c++) {
        eta[c] = 1 - 4 * eta[c] / (pow(eta[c] + 1, 2) + k[c] * k[c]);
    }
    expect_rgb(eta, 1, 0.77, 0.34, 0.06);
    cr_expect_not(named_metal("Gold", eta, k));
}

static bool parse(const char *text, Spectrum *spectrum, Error *error)
{
    return spectrum_parse(
        spectrum, &(Contents){.path = "a.spd", .bytes = (char *)text, .size = strlen(text)}, error);
}

Test(spectra, files)
{
    Spectrum spectrum;
    Error error;
    cr_assert(parse("\xEF\xBB\xBF# lamp\r\n400 1\r\n\r\n500 3 600 2 # last", &spectrum, &error));
    cr_expect_eq(spectrum_at(spectrum, 450), 2);
    cr_expect_eq(spectrum_at(spectrum, 601), 0);
    release((void *)spectrum.pairs);
    cr_expect_not(parse("500 1\n400 1\n", &spectrum, &error));
    cr_expect_str_eq(error.message, "a.spd:2: the wavelengths must rise");
    cr_expect_not(parse("500 1 600", &spectrum, &error));
}
