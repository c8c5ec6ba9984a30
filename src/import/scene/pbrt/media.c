#include "src/import/scene/pbrt/translator.h"
#include "src/import/spectra/spectra.h"

bool pbrt_measured_medium(const Parameters *parameters, const char *name, double absorption[3],
                          double scattering[3])
{
    const char *wanted = pbrt_string(parameters, name, "");
    if (named_scattering(wanted, scattering, absorption)) {
        return true;
    }
    if (*wanted) {
        importer_warn(parameters->importer, parameters->span,
                      "the measured medium '%s' is not known, and becomes the default", wanted);
    }
    return false;
}

/* A grid lists a number or a colour for each cell, and this is their mean. */
static Operand mean_of(const Parameters *parameters, const char *name, Operand fallback)
{
    const Parameter *grid = pbrt_find(parameters, name, TYPE_BIT(NUMBERS) | TYPE_BIT(RGB));
    size_t width = grid && grid->type == PARAMETER_RGB ? 3 : 1;
    if (!grid || grid->count == width) {
        pbrt_color(parameters, name, fallback.rgb);
        return fallback;
    }
    Operand mean = grey(0);
    for (size_t cell = 0; cell < grid->count; cell += width) {
        for (size_t i = 0; i < 3; i++) {
            mean.rgb[i] += grid->numbers[cell + i % width] * (double)width / (double)grid->count;
        }
    }
    return mean;
}

const Node *pbrt_make_medium(const Parameters *parameters)
{
    const char *type = pbrt_string(parameters, "type", "homogeneous");
    Operand absorption = grey(1);
    Operand scattering = grey(1);
    if (parameters->translator->is_v3) {
        absorption = (Operand){.rgb = {0.0011, 0.0024, 0.014}};
        scattering = (Operand){.rgb = {2.55, 3.21, 3.77}};
    }
    pbrt_measured_medium(parameters, "preset", absorption.rgb, scattering.rgb);
    absorption = mean_of(parameters, "sigma_a", absorption);
    scattering = mean_of(parameters, "sigma_s", scattering);
    Operand scale = grey(pbrt_number(parameters, "scale", 1));
    if (strcmp(type, "homogeneous") != 0) {
        importer_warn(parameters->importer, parameters->span,
                      "the medium '%s' becomes even throughout its shape", type);
        scale = APPLY(parameters, MULTIPLY, scale, mean_of(parameters, "density", grey(1)));
        pbrt_ignore(parameters, "nx ny nz p0 p1 filename gridname frequency wispiness");
    }
    Draft medium = draft_begin(parameters->importer, NODE_MEDIUM, parameters->span);
    pbrt_set(medium, PROP_ABSORPTION, APPLY(parameters, MULTIPLY, absorption, scale));
    pbrt_set(medium, PROP_SCATTERING, APPLY(parameters, MULTIPLY, scattering, scale));
    double g = pbrt_number(parameters, "g", 0);
    if (g != 0) {
        draft_number(medium, PROP_ANISOTROPY, fmin(fmax(g, -0.999), 0.999));
    }
    const Node *node = draft_finish(medium);
    importer_name(parameters->importer, node, parameters->directive->words[0]);
    pbrt_warn_unused(parameters, type);
    return node;
}
