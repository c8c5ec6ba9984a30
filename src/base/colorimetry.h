/* From spectra to colours. */
#pragma once

/* The wavelengths over which a spectrum is summed. */
enum { FIRST_NANOMETRE = 380, LAST_NANOMETRE = 780, NANOMETRE_STEP = 5 };

/* Adds light of one wavelength, in nanometres, to a CIE XYZ colour. */
void add_spectral_light(double xyz[3], double nm, double power);

/* Planck's law, up to a constant factor. */
double planck(double nanometres, double kelvin);

/* Outside the gamut, a component is negative. */
void xyz_to_rec709(const double xyz[3], double rgb[3]);

/* The colour of a black body, with a luminance of 1. Returns the Y of the sum of `planck` over the
 * wavelengths above, which is 0 for a body too cold to glow. */
double planck_color(double kelvin, double rgb[3]);
