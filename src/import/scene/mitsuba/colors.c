/* Constant colours and spectra, as RGB. */
#include "kernels/math/color.h"
#include "src/import/scene/mitsuba/translator.h"
#include "src/import/spectra/spectra.h"

static bool read_hexadecimal(const char *text, double rgb[3])
{
    if (text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        return false;
    }
    unsigned long code = strtoul(text + 1, NULL, 16);
    for (int c = 0; c < 3; c++) {
        rgb[c] = (double)(code >> (16 - 8 * c) & 0xFF) / 255;
    }
    return true;
}

static Input triple(Importer *importer, const Element *element)
{
    Input color = {0};
    if (!read_hexadecimal(required_attribute(importer, element, "value"), color.rgb)) {
        attribute_vector(importer, element, "value", color.rgb);
    }
    for (int c = 0; has_tag(element, "srgb") && c < 3; c++) {
        color.rgb[c] = srgb_to_linear_double(color.rgb[c]);
    }
    return color;
}

static Input blackbody(Importer *importer, double kelvin, double scale, Span span)
{
    Input color = {0};
    if (!(kelvin > 0 && kelvin <= 1e9)) {
        importer_error(importer, span, "a temperature must be above 0 K, and at most 1e9");
        return color;
    }
    double luminance = blackbody_to_rgb(kelvin, color.rgb);
    return input_with(importer, OPERATION_MULTIPLY, color, scale * luminance);
}

/* Mitsuba 0.6 turns every spectrum into RGB as it does light, so a flat reflectance is pinkish. */
static Input sampled(Importer *importer, const Element *element, Spectrum spectrum)
{
    Input color = {0};
    if (!spectrum_is_valid(spectrum)) {
        importer_error(importer, element->span, "a spectrum needs wavelengths that rise");
    } else if (element->is_legacy || has_tag(element->parent, "emitter")) {
        spectrum_to_radiance(spectrum, color.rgb);
    } else {
        spectrum_to_reflectance(spectrum, color.rgb);
    }
    return color;
}

static Input spectrum_file(Importer *importer, const Element *element, const char *name)
{
    const Source *source = importer_read_text(importer, name, element->span);
    if (!source) {
        return (Input){0};
    }
    Contents contents = {.path = source->name, .bytes = source->text, .size = source->length};
    Spectrum spectrum;
    Error error;
    if (!spectrum_parse(&spectrum, &contents, &error)) {
        importer_error(importer, element->span, "%s", error.message);
        return (Input){0};
    }
    Input color = sampled(importer, element, spectrum);
    release((void *)spectrum.pairs);
    return color;
}

static Input written_spectrum(Importer *importer, const Element *element)
{
    const char *name = element_attribute(element, "filename");
    if (name) {
        return spectrum_file(importer, element, name);
    }
    if (!strchr(required_attribute(importer, element, "value"), ':')) {
        return triple(importer, element);
    }
    Numbers numbers = attribute_numbers(importer, element, "value");
    if (numbers.count % 2 != 0) {
        importer_error(importer, element->span, "a spectrum is pairs, as in \"400:0.1, 700:0.9\"");
    }
    Input color = sampled(importer, element, (Spectrum){numbers.items, numbers.count / 2});
    array_free(&numbers);
    return color;
}

static Numbers list_parameter(Importer *importer, Element *plugin, const char *name)
{
    string_parameter(importer, plugin, name, NULL);
    const Element *parameter = find_parameter(plugin, name);
    return parameter ? attribute_numbers(importer, parameter, "value") : (Numbers){0};
}

static Numbers even_wavelengths(Importer *importer, Element *plugin, size_t count)
{
    double low = number_parameter(importer, plugin, "lambda_min", 360);
    double high = number_parameter(importer, plugin, "lambda_max", 830);
    low = number_parameter(importer, plugin, "wavelength_min", low);
    high = number_parameter(importer, plugin, "wavelength_max", high);
    Numbers wavelengths = {0};
    for (size_t i = 0; i < count; i++) {
        array_push(&wavelengths, low + (high - low) * (double)i / fmax(1, (double)count - 1));
    }
    return wavelengths;
}

static Input tabulated(Importer *importer, Element *plugin)
{
    Numbers values = list_parameter(importer, plugin, "values");
    Numbers wavelengths = has_type(plugin, "regular")
                              ? even_wavelengths(importer, plugin, values.count)
                              : list_parameter(importer, plugin, "wavelengths");
    if (wavelengths.count != values.count) {
        importer_error(importer, plugin->span, "the spectrum has %zu wavelengths, but %zu values",
                       wavelengths.count, values.count);
    }
    Numbers pairs = {0};
    for (size_t i = 0; i < values.count && i < wavelengths.count; i++) {
        array_push(&pairs, wavelengths.items[i]);
        array_push(&pairs, values.items[i]);
    }
    Input color = sampled(importer, plugin, (Spectrum){pairs.items, pairs.count / 2});
    array_free(&pairs);
    array_free(&wavelengths);
    array_free(&values);
    return color;
}

bool is_spectrum_plugin(const Element *element)
{
    return is_among(element->type, WORDS("blackbody", "regular", "irregular", "uniform",
                                         "rawconstant", "d65", "srgb", "srgb_d65"));
}

static Translated translate_spectrum(Translator *translator, Element *plugin)
{
    Importer *importer = translator->importer;
    Input color = constant_input(0.5);
    if (has_type(plugin, "blackbody")) {
        double kelvin = number_parameter(importer, plugin, "temperature", 0);
        color = blackbody(importer, kelvin, 1, plugin->span);
    } else if (is_among(plugin->type, WORDS("regular", "irregular"))) {
        color = tabulated(importer, plugin);
    } else if (is_among(plugin->type, WORDS("uniform", "rawconstant"))) {
        color = color_parameter(translator, plugin, "value", 1);
    } else if (is_among(plugin->type, WORDS("d65", "srgb", "srgb_d65"))) {
        color = input_with(importer, OPERATION_MULTIPLY,
                           color_parameter(translator, plugin, "color", 1),
                           number_parameter(importer, plugin, "scale", 1));
    } else {
        importer_warn(importer, plugin->span, "the spectrum '%s' becomes grey", plugin->type);
        ignore_parameters(plugin);
    }
    return (Translated){.input = color};
}

static Input read_constant(Translator *translator, Element *element)
{
    Importer *importer = translator->importer;
    if (has_tag(element, "float") || has_tag(element, "integer")) {
        return constant_input(attribute_number(importer, element, "value", ""));
    }
    if (has_tag(element, "rgb") || has_tag(element, "srgb")) {
        return triple(importer, element);
    }
    if (has_tag(element, "spectrum") || has_tag(element, "texture")) {
        return element->type[0] ? translate_once(translator, element, translate_spectrum).input
                                : written_spectrum(importer, element);
    }
    if (has_tag(element, "blackbody")) {
        bool has_scale = element_attribute(element, "scale");
        double scale = has_scale ? attribute_number(importer, element, "scale", "") : 1;
        return blackbody(importer, attribute_number(importer, element, "temperature", "K"), scale,
                         element->span);
    }
    importer_error(importer, element->span, "a colour or a number is needed here, not <%s>",
                   element->tag);
    return (Input){0};
}

Input constant_of(Translator *translator, Element *element)
{
    Input color = read_constant(translator, element);
    color.span = element->span;
    return color;
}
