/* Colours and spectra, as linear Rec. 709. */
#include <math.h>
#include <strings.h>

#include "src/base/colorimetry.h"
#include "src/import/scene/pbrt/translator.h"
#include "src/import/spectra/spectra.h"

/* pbrt's DCI-P3 has the white of D65. The white of ACES is adapted to that, by Bradford's rule. */
static const struct {
    const char *name;
    Affine to_rec709;
} spaces[SPACE_COUNT] = {
    [SPACE_SRGB] = {"srgb", {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}},
    [SPACE_REC2020] = {"rec2020",
                       {{{1.660491, -0.587641, -0.072850},
                         {-0.124550, 1.132900, -0.008350},
                         {-0.018151, -0.100579, 1.118730}}}},
    [SPACE_ACES] = {"aces2065-1",
                    {{{2.521686, -1.134131, -0.387555},
                      {-0.276480, 1.372719, -0.096239},
                      {-0.015378, -0.152975, 1.168353}}}},
    [SPACE_DCI_P3] =
        {"dci-p3",
         {{{1.224940, -0.224940, 0}, {-0.042057, 1.042057, 0}, {-0.019638, -0.078636, 1.098274}}}},
};

RgbSpace pbrt_find_color_space(const char *name)
{
    RgbSpace space = 0;
    while (space < SPACE_COUNT && strcasecmp(name, spaces[space].name) != 0) {
        space++;
    }
    return space;
}

static int compare_wavelengths(const void *a, const void *b)
{
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The samples that a parameter lists, or that its file does. The caller releases the pairs. */
static bool read_samples(const Parameters *parameters, const Parameter *parameter,
                         Spectrum *spectrum)
{
    if (!parameter->strings) {
        double *pairs = allocate(parameter->count, sizeof *pairs);
        memcpy(pairs, parameter->numbers, parameter->count * sizeof *pairs);
        *spectrum = (Spectrum){pairs, parameter->count / 2};
        if (!spectrum_is_valid(*spectrum)) {
            qsort(pairs, spectrum->count, 2 * sizeof *pairs, compare_wavelengths);
        }
        return true;
    }
    const Contents *contents =
        importer_read_bytes(parameters->importer, parameter->strings[0], parameter->span);
    Error error = {0};
    return contents && (spectrum_parse(spectrum, contents, &error) ||
                        importer_fail(parameters->importer, parameter->span, "%s", error.message));
}

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool find_glass(const Parameter *parameter, Dielectric *glass)
{
    const char *name = parameter->strings ? after(parameter->strings[0], "glass-") : NULL;
    return name && named_dielectric(name, glass);
}

/* For a name such as "metal-Au-eta". */
static bool find_metal(const char *name, double rgb[3])
{
    const char *formula = after(name, "metal-");
    const char *part = formula ? strchr(formula, '-') : NULL;
    double eta[3];
    double k[3];
    if (!part || !pbrt_is_among(part, "-eta -k") ||
        !named_metal(phrase("%.*s", (int)(part - formula), formula).text, eta, k)) {
        return false;
    }
    memcpy(rgb, strcmp(part, "-k") == 0 ? k : eta, sizeof k);
    return true;
}

static bool find_named(const Parameter *parameter, double rgb[3])
{
    Dielectric glass;
    if (find_glass(parameter, &glass)) {
        rgb[0] = rgb[1] = rgb[2] = glass.ior;
        return true;
    }
    const char *name = parameter->strings[0];
    const char *illuminant = after(name, "stdillum-");
    illuminant = illuminant ? illuminant : after(name, "illum-aces");
    return illuminant ? named_illuminant(illuminant, rgb) : find_metal(name, rgb);
}

static void convert_spectrum(const Parameters *parameters, const Parameter *parameter,
                             bool is_light, double rgb[3])
{
    Spectrum spectrum;
    if ((parameter->strings && find_named(parameter, rgb)) ||
        !read_samples(parameters, parameter, &spectrum)) {
        return;
    }
    if (is_light) {
        spectrum_to_radiance(spectrum, rgb);
    } else {
        spectrum_to_reflectance(spectrum, rgb);
    }
    release((void *)spectrum.pairs);
}

/* Its spectrum peaks at 1, times the second number that pbrt-v3 has. */
static void convert_blackbody(const Parameter *parameter, double rgb[3])
{
    double kelvin = parameter->numbers[0];
    double scale = kelvin > 0 ? blackbody_to_rgb(kelvin, rgb) / blackbody_peak(kelvin) : 0;
    scale *= parameter->count > 1 ? parameter->numbers[1] : 1;
    for (int i = 0; i < 3; i++) {
        rgb[i] *= isfinite(scale) ? scale : 0;
    }
}

static void convert(const Parameters *parameters, const Parameter *parameter, bool is_light,
                    double rgb[3])
{
    switch (parameter->type) {
    case PARAMETER_RGB:
        pbrt_transform(&spaces[parameters->space].to_rec709, parameter->numbers, 0, rgb);
        break;
    case PARAMETER_XYZ:
        xyz_to_rec709(parameter->numbers, rgb);
        break;
    case PARAMETER_BLACKBODY:
        convert_blackbody(parameter, rgb);
        break;
    case PARAMETER_SPECTRUM:
        convert_spectrum(parameters, parameter, is_light, rgb);
        break;
    default:
        rgb[0] = rgb[1] = rgb[2] = parameter->numbers[0];
    }
}

bool pbrt_color(const Parameters *parameters, const char *name, double rgb[3])
{
    const Parameter *parameter = pbrt_find(parameters, name, ANY_COLOR | TYPE_BIT(NUMBERS));
    if (parameter) {
        convert(parameters, parameter, false, rgb);
    }
    return parameter;
}

/* pbrt-v4 scales every spectrum of light to a luminance of 1, but takes RGB as it is. */
bool pbrt_radiance(const Parameters *parameters, const char *name, double rgb[3])
{
    const Parameter *parameter = pbrt_find(parameters, name, ANY_COLOR | TYPE_BIT(NUMBERS));
    if (!parameter) {
        return false;
    }
    convert(parameters, parameter, true, rgb);
    bool is_spectral = parameter->type == PARAMETER_SPECTRUM ||
                       (parameter->type == PARAMETER_BLACKBODY && parameter->count == 1);
    double luminance = pbrt_dot(rgb, PBRT_LUMINANCE);
    if (is_spectral && !parameters->translator->is_v3 && luminance > 0) {
        for (int i = 0; i < 3; i++) {
            rgb[i] /= luminance;
        }
    }
    return true;
}

bool pbrt_index(const Parameters *parameters, const char *name, double *ior, double *dispersion)
{
    const Parameter *parameter = pbrt_find(parameters, name, ANY_TYPE);
    if (!parameter) {
        return false;
    }
    Dielectric glass = {.ior = *ior};
    Spectrum spectrum;
    if (parameter->type != PARAMETER_SPECTRUM) {
        Operand index = pbrt_operand(parameters, name, *ior);
        if (index.node) {
            importer_warn(parameters->importer, parameter->span,
                          "a textured index of refraction becomes the default one");
        } else {
            glass.ior = index.rgb[1];
        }
    } else if (!find_glass(parameter, &glass) && read_samples(parameters, parameter, &spectrum)) {
        glass = spectrum_to_dielectric(spectrum);
        release((void *)spectrum.pairs);
    }
    *ior = glass.ior;
    *dispersion = glass.abbe > 0 ? 20 / glass.abbe : 0;
    return true;
}
