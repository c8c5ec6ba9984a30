/* Sampled spectra and black bodies, summed against the CIE observer. */
#include "src/import/spectra/spectra.h"

#include <math.h>

#include "src/base/array.h"
#include "src/base/colorimetry.h"
#include "src/import/cursor.h"

/* 2 h c^2, for wavelengths in nanometres and a radiance in W / (m^2 sr nm). */
static const double FIRST_RADIATION_CONSTANT = 1.191042972e20;

static double wavelength_of(Spectrum spectrum, size_t index)
{
    return spectrum.pairs[2 * index];
}

bool spectrum_is_valid(Spectrum spectrum)
{
    for (size_t i = 0; i < spectrum.count; i++) {
        if (!isfinite(spectrum.pairs[2 * i]) || !isfinite(spectrum.pairs[2 * i + 1]) ||
            (i > 0 && wavelength_of(spectrum, i) < wavelength_of(spectrum, i - 1))) {
            return false;
        }
    }
    return spectrum.count > 0;
}

static double held_at(Spectrum spectrum, double nanometres)
{
    size_t low = 0;
    size_t high = spectrum.count - 1;
    if (nanometres <= wavelength_of(spectrum, low)) {
        return spectrum.pairs[1];
    }
    if (nanometres >= wavelength_of(spectrum, high)) {
        return spectrum.pairs[2 * high + 1];
    }
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(wavelength_of(spectrum, middle) <= nanometres ? &low : &high) = middle;
    }
    const double *pair = spectrum.pairs + 2 * low;
    double t = (nanometres - pair[0]) / (pair[2] - pair[0]);
    return (1 - t) * pair[1] + t * pair[3];
}

double spectrum_at(Spectrum spectrum, double nanometres)
{
    bool is_inside = nanometres >= wavelength_of(spectrum, 0) &&
                     nanometres <= wavelength_of(spectrum, spectrum.count - 1);
    return is_inside ? held_at(spectrum, nanometres) : 0;
}

/* Takes every nanometre, since lamps have narrow lines. `white` is the colour of a constant 1. */
static void integrate(Spectrum spectrum, double (*at)(Spectrum, double), double rgb[3],
                      double white[3])
{
    double xyz[3] = {0};
    double white_xyz[3] = {0};
    for (int nm = FIRST_NANOMETRE; nm <= LAST_NANOMETRE; nm++) {
        double response[3] = {0};
        add_spectral_light(response, nm, 1);
        double value = at(spectrum, nm);
        for (int c = 0; c < 3; c++) {
            xyz[c] += value * response[c];
            white_xyz[c] += response[c];
        }
    }
    xyz_to_rec709(xyz, rgb);
    xyz_to_rec709(white_xyz, white);
    for (int c = 0; c < 3; c++) {
        rgb[c] = fmax(0, rgb[c] / white_xyz[1]);
        white[c] /= white_xyz[1];
    }
}

void spectrum_to_reflectance(Spectrum spectrum, double rgb[3])
{
    double white[3];
    integrate(spectrum, held_at, rgb, white);
    for (int c = 0; c < 3; c++) {
        rgb[c] /= white[c];
    }
}

void spectrum_to_radiance(Spectrum spectrum, double rgb[3])
{
    double white[3];
    integrate(spectrum, spectrum_at, rgb, white);
}

Dielectric spectrum_to_dielectric(Spectrum spectrum)
{
    double ior = held_at(spectrum, 587.56);
    double spread = held_at(spectrum, 486.13) - held_at(spectrum, 656.27); /* the F and C lines */
    return (Dielectric){ior, spread > 1e-9 && ior > 1 ? (ior - 1) / spread : 0};
}

double blackbody_to_rgb(double kelvin, double rgb[3])
{
    double white[3] = {0};
    for (int nm = FIRST_NANOMETRE; nm <= LAST_NANOMETRE; nm += NANOMETRE_STEP) {
        add_spectral_light(white, nm, 1);
    }
    return FIRST_RADIATION_CONSTANT * planck_color(kelvin, rgb) / white[1];
}

double blackbody_peak(double kelvin)
{
    const double wien_constant = 2.897771955e6; /* nm K */
    return FIRST_RADIATION_CONSTANT * planck(wien_constant / kelvin, kelvin);
}

typedef struct {
    Cursor cursor;
    ARRAY(double) numbers;
} SpectrumReader;

static bool read_line(void *argument)
{
    SpectrumReader *reader = argument;
    while (cursor_line_has_more(&reader->cursor)) {
        double number = 0;
        if (!cursor_number(&reader->cursor, &number)) {
            return false;
        }
        size_t count = reader->numbers.count;
        if (!isfinite(number)) {
            return cursor_fail(&reader->cursor, "a spectrum's numbers must be finite");
        }
        if (count >= 2 && count % 2 == 0 && number < reader->numbers.items[count - 2]) {
            return cursor_fail(&reader->cursor, "the wavelengths must rise");
        }
        array_push(&reader->numbers, number);
    }
    return true;
}

bool spectrum_parse(Spectrum *spectrum, const Contents *contents, Error *error)
{
    SpectrumReader reader = {0};
    bool ok = cursor_open(&reader.cursor, contents, error) &&
              cursor_read_lines(&reader.cursor, read_line, &reader);
    if (ok && (reader.numbers.count == 0 || reader.numbers.count % 2 != 0)) {
        ok = cursor_fail(&reader.cursor, "a spectrum is pairs of a wavelength and a value");
    }
    if (!ok) {
        array_free(&reader.numbers);
    }
    *spectrum = (Spectrum){reader.numbers.items, reader.numbers.count / 2};
    return ok;
}
