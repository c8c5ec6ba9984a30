/* The spectra that pbrt's and Mitsuba's scenes give or name, as linear Rec. 709. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/import/contents.h"

/* Linear between its samples, and 0 outside them. */
typedef struct {
    const double *pairs; /* a wavelength in nanometres and its value, in turn */
    size_t count;        /* of pairs */
} Spectrum;

/* The Abbe number is 0 if the dispersion is not known. */
typedef struct {
    double ior; /* at the helium d line, 587.6 nm */
    double abbe;
} Dielectric;

/* Whether there is a sample, all numbers are finite, and no wavelength is below the one before.
 * The functions below need that. */
bool spectrum_is_valid(Spectrum spectrum);

double spectrum_at(Spectrum spectrum, double nanometres);

/* For a reflectance, a coefficient or a metal's index: a constant spectrum gives that grey. It is
 * held at its ends, as a measurement that stops short of the visible range should be. No component
 * is negative. */
void spectrum_to_reflectance(Spectrum spectrum, double rgb[3]);

/* For light: a constant 1 has a luminance of 1, and is a little pink. No component is negative. */
void spectrum_to_radiance(Spectrum spectrum, double rgb[3]);

/* The index and the Abbe number of a spectrum of indices, held at its ends. */
Dielectric spectrum_to_dielectric(Spectrum spectrum);

/* The colour of a black body above 0 K, with a luminance of 1. Returns the luminance that
 * spectrum_to_radiance would give its spectral radiance, in W / (m^2 sr nm). */
double blackbody_to_rgb(double kelvin, double rgb[3]);

/* That spectral radiance at its peak, by which pbrt divides. */
double blackbody_peak(double kelvin);

/* Parses a .spd file: wavelengths and values in turn, with '#' comments. The result is valid, and
 * the caller releases its `pairs`. The error names the file and the line. */
bool spectrum_parse(Spectrum *spectrum, const Contents *contents, Error *error);

/* Names are matched in any letter case. Each is false for one that it does not know. */

/* A conductor by its formula, as in "Au", "CuZn" or "TiO2". */
bool named_metal(const char *name, double eta[3], double k[3]);

/* Such as "water", "bk7", "BAF10" or "diamond". pbrt's names have "glass-" before these. */
bool named_dielectric(const char *name, Dielectric *dielectric);

/* A CIE illuminant with a luminance of 1: "A", "D50", "D60", "D65", "E", or "F1" to "F12". */
bool named_illuminant(const char *name, double rgb[3]);

/* Such as "Skin1" or "Regular Milk", for each millimetre. The scattering is the reduced one, which
 * goes with an isotropic phase function. */
bool named_scattering(const char *name, double scattering[3], double absorption[3]);
