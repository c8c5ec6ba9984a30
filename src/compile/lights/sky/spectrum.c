#include "src/compile/lights/sky/spectrum.h"

#include "src/base/colorimetry.h"

#define SUN_KELVIN 5772

/* A spectrum is linear between its wavelengths, and level beyond them. */
static double share_of_wavelength(int index, double nm)
{
    double held = fmin(fmax(nm, wavelength(0)), wavelength(WAVELENGTHS - 1));
    return fmax(1 - fabs(held - wavelength(index)) / (wavelength(1) - wavelength(0)), 0);
}

SunColors sun_colors(void)
{
    SunColors colors;
    Vec3 total = broadcast(0.0f);
    for (int i = 0; i < WAVELENGTHS; i++) {
        double xyz[3] = {0};
        for (int nm = FIRST_NANOMETRE; nm <= LAST_NANOMETRE; nm += NANOMETRE_STEP) {
            double power = planck(nm, SUN_KELVIN) / planck(550, SUN_KELVIN);
            add_spectral_light(xyz, nm, share_of_wavelength(i, nm) * power);
        }
        double rgb[3];
        xyz_to_rec709(xyz, rgb);
        colors.at[i] = vec3((float)rgb[0], (float)rgb[1], (float)rgb[2]);
        total = add(total, colors.at[i]);
    }
    for (int i = 0; i < WAVELENGTHS; i++) {
        colors.at[i] = mul(colors.at[i], vec3(1.0f / total.x, 1.0f / total.y, 1.0f / total.z));
    }
    return colors;
}

Vec3 spectrum_color(const SunColors *colors, const Spectrum *spectrum)
{
    Vec3 color = broadcast(0.0f);
    for (int i = 0; i < WAVELENGTHS; i++) {
        color = add_scaled(color, colors->at[i], spectrum->at[i]);
    }
    return color;
}
