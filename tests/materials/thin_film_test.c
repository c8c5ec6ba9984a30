/* The thin film's closed form, against Airy's formula summed over the spectrum. */
#include <complex.h>
#include <criterion/criterion.h>

#include "src/base/colorimetry.h"
#include "tests/materials/specimens.h"

/* CIE 1931 in linear sRGB. */
static double response(int channel, double nm)
{
    double xyz[3] = {0};
    double rgb[3];
    add_spectral_light(xyz, nm, 1);
    xyz_to_rec709(xyz, rgb);
    return rgb[channel];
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
