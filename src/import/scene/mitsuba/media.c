/* Media, and the subsurface scattering of Mitsuba 0.6. */
#include "src/import/scene/mitsuba/translator.h"
#include "src/import/spectra/spectra.h"

/* For each unit of length. */
typedef struct {
    double scattering[3];
    double absorption[3];
} Coefficients;

/* Leaves `rgb` as it is if there is no such parameter. */
static void read_field(Translator *translator, Element *medium, const char *name, double rgb[3])
{
    if (find_parameter(medium, name)) {
        Input value = volume_parameter(translator, medium, name);
        memcpy(rgb, value.rgb, sizeof value.rgb);
    }
}

/* Mitsuba 0.6 starts from a measured material, whose unit it takes for a hundredth of the scene's.
 */
static Coefficients default_coefficients(Translator *translator, Element *medium)
{
    Coefficients coefficients = {{0.75, 0.75, 0.75}, {0.25, 0.25, 0.25}};
    if (!medium->is_legacy) {
        return coefficients;
    }
    const char *name = string_parameter(translator->importer, medium, "material", "Skin1");
    if (!named_scattering(name, coefficients.scattering, coefficients.absorption)) {
        importer_error(translator->importer, parameter_span(medium, "material"),
                       "there is no measured material named '%.60s'", name);
    }
    for (int c = 0; c < 3; c++) {
        coefficients.scattering[c] *= 100;
        coefficients.absorption[c] *= 100;
    }
    return coefficients;
}

/* Mitsuba 0.6's own `g` only reduces the scattering. */
static Coefficients coefficients_of(Translator *translator, Element *medium)
{
    Coefficients result = default_coefficients(translator, medium);
    read_field(translator, medium, "sigma_s", result.scattering);
    read_field(translator, medium, "sigma_a", result.absorption);
    double extinction[3];
    double albedo[3];
    double g[3] = {0};
    for (int c = 0; c < 3; c++) {
        extinction[c] = result.scattering[c] + result.absorption[c];
        albedo[c] = extinction[c] > 0 ? result.scattering[c] / extinction[c] : 0;
    }
    read_field(translator, medium, "sigma_t", extinction);
    read_field(translator, medium, "density", extinction);
    read_field(translator, medium, "albedo", albedo);
    read_field(translator, medium, "g", g);
    double scale = number_parameter(translator->importer, medium, "scale", 1);
    for (int c = 0; c < 3; c++) {
        result.scattering[c] = scale * extinction[c] * albedo[c] * (1 - g[c]);
        result.absorption[c] = scale * extinction[c] * (1 - albedo[c]);
    }
    return result;
}

static double anisotropy_of(Translator *translator, Element *phase)
{
    if (!phase || !open_plugin(translator, phase)) {
        return 0;
    }
    double g = has_type(phase, "hg") ? number_parameter(translator->importer, phase, "g", 0.8) : 0;
    if (!is_among(phase->type, WORDS("hg", "isotropic"))) {
        importer_warn(translator->importer, phase->span,
                      "the phase function '%s' becomes isotropic", phase->type);
        ignore_parameters(phase);
    }
    close_plugin(translator, phase);
    return g;
}

static Translated translate_medium(Translator *translator, Element *element)
{
    if (!is_among(element->type, WORDS("homogeneous", "heterogeneous"))) {
        leave_out(translator, element);
        return (Translated){0};
    }
    Coefficients coefficients = coefficients_of(translator, element);
    Draft medium = draft_begin(translator->importer, NODE_MEDIUM, element->span);
    draft_input(medium, PROP_SCATTERING, color_as_input(coefficients.scattering));
    draft_input(medium, PROP_ABSORPTION, color_as_input(coefficients.absorption));
    double g = anisotropy_of(translator, next_plugin(element, "phase"));
    draft_input_unless(medium, PROP_ANISOTROPY, constant_input(g), 0);
    return (Translated){.node = draft_finish(medium)};
}

const Node *medium_of(Translator *translator, Element *medium)
{
    if (!has_tag(medium, "medium")) {
        importer_error(translator->importer, medium->span, "a <medium> is needed here, not <%s>",
                       medium->tag);
    }
    return translator->ignores_media ? NULL
                                     : translate_once(translator, medium, translate_medium).node;
}

/* What a thick slab reflects. Jensen et al., "A Practical Model for Subsurface Light Transport". */
static double dipole_reflectance(double albedo, double ior)
{
    double internal = -1.440 / (ior * ior) + 0.710 / ior + 0.668 + 0.0636 * ior;
    double boundary = (1 + internal) / (1 - internal);
    double root = sqrt(3 * fmax(1 - albedo, 0));
    return albedo / 2 * (1 + exp(-4 * boundary * root / 3)) * exp(-root);
}

static Translated translate_subsurface(Translator *translator, Element *element)
{
    importer_warn(translator->importer, element->span,
                  "the subsurface '%s' becomes a random walk, in place of its shape's BSDF",
                  element->type);
    Coefficients coefficients = coefficients_of(translator, element);
    double ior = index_parameter(translator, element, "int_ior", 1.3);
    ior = fmin(fmax(ior / index_parameter(translator, element, "ext_ior", 1), 1), 3);
    Input color = {0};
    Input radius = {0};
    for (int c = 0; c < 3; c++) {
        double extinction = fmax(coefficients.scattering[c] + coefficients.absorption[c], 1e-9);
        color.rgb[c] = dipole_reflectance(coefficients.scattering[c] / extinction, ior);
        radius.rgb[c] = 1 / extinction;
    }
    ignore_parameters(element);
    Draft material = draft_begin(translator->importer, NODE_PRINCIPLED, element->span);
    draft_input(material, PROP_COLOR, color);
    draft_number(material, PROP_IOR, ior);
    draft_number(material, PROP_SUBSURFACE, 1);
    draft_input(material, PROP_SUBSURFACE_RADIUS, radius);
    return (Translated){.node = draft_finish(material)};
}

const Node *subsurface_material(Translator *translator, Element *subsurface)
{
    return translate_once(translator, subsurface, translate_subsurface).node;
}
