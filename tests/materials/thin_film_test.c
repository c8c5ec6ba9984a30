/* The thin film's closed form, against Airy's formula summed over the spectrum. */
#include <complex.h>
#include <criterion/criterion.h>

#include "tests/materials/specimens.h"

static double skewed_gaussian(double wavelength, double peak, double below, double above)
{
    return exp(-0.5 * pow((wavelength - peak) / (wavelength < peak ? below : above), 2));
}

/* CIE 1931 in linear sRGB, by the fit of Wyman, Sloan and Shirley, "Simple Analytic Approximations
 * to the CIE XYZ Color Matching Functions", 2013. */
static double response(int channel, double nm)
{
    static const double from_xyz[3][3] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    double x = 1.056 * skewed_gaussian(nm, 599.8, 37.9, 31.0) +
               0.362 * skewed_gaussian(nm, 442.0, 16.0, 26.7) -
               0.065 * skewed_gaussian(nm, 501.1, 20.4, 26.2);
    double y = 0.821 * skewed_gaussian(nm, 568.8, 46.9, 40.5) +
               0.286 * skewed_gaussian(nm, 530.9, 16.3, 31.1);
    double z = 1.217 * skewed_gaussian(nm, 437.0, 11.8, 36.0) +
               0.681 * skewed_gaussian(nm, 459.0, 26.0, 13.8);
    return from_xyz[channel][0] * x + from_xyz[channel][1] * y + from_xyz[channel][2] * z;
}

static double airy(ThinFilm film, double cosine, double base, double wavelength)
{
    double indices[3] = {1, (double)film.eta, base};
    double admittances[2][3];
    for (int i = 0; i < 3; i++) {
        admittances[0][i] = sqrt(indices[i] * indices[i] - 1 + cosine * cosine);
        admittances[1][i] = indices[i] * indices[i] / admittances[0][i];
    }
    double phase = 4 * M_PI * admittances[0][1] * (double)film.thickness / wavelength;
    double complex delay = cexp((double complex)I * phase);
    double sum = 0;
    for (int polarization = 0; polarization < 2; polarization++) {
        const double *a = admittances[polarization];
        double top = (a[0] - a[1]) / (a[0] + a[1]);
        double bottom = (a[1] - a[2]) / (a[1] + a[2]);
        sum += pow(cabs((top + bottom * delay) / (1 + top * bottom * delay)), 2) / 2;
    }
    return sum;
}

static double spectral_reflectance(ThinFilm film, double cosine, double base, int channel)
{
    double sum = 0;
    double white = 0;
    for (int nm = 380; nm <= 780; nm += 2) {
        sum += response(channel, nm) * airy(film, cosine, base, nm);
        white += response(channel, nm);
    }
    return fmax(sum / white, 0);
}

/* The closed form rests on a coarser fit to the eye, so it is held to a share of the fringes'
 * depth, which is about four times the product of the two faces' amplitudes. */
Test(thin_film, matches_airy_over_the_spectrum)
{
    for (uint32_t trial = 0; trial < 200; trial++) {
        ThinFilm film = {1.0f, 1.1f + seeded_uniform(1, trial), 1200.0f * seeded_uniform(2, trial)};
        float base = 1.0f + 1.5f * seeded_uniform(3, trial);
        float cosine = random_view(trial, 0.2f).z;
        float top = fresnel_amplitudes(cosine, film.eta).perpendicular;
        float inner = eta_cos_refracted(cosine, film.eta) / film.eta;
        float depth = 4.0f * fabsf(top * fresnel_amplitudes(inner, base / film.eta).perpendicular);
        Vec3 reflected = thin_film_reflectance(film, cosine, broadcast(base));
        for (int channel = 0; channel < 3; channel++) {
            float exact = (float)spectral_reflectance(film, (double)cosine, (double)base, channel);
            cr_expect_float_eq(component(reflected, (uint32_t)channel), exact,
                               0.15f * depth + 1e-4f, "trial %u", trial);
        }
    }
}
