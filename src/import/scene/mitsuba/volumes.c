/* The volumes that give a medium its density and albedo. */
#include "src/import/scene/mitsuba/translator.h"

/* A .vol file starts with "VOL" and its version, and then has these, its bounds and its cells. */
enum { ENCODING_AT = 4, SIZES_AT = 8, CHANNELS_AT = 20, CELLS_AT = 48 };
enum { ENCODING_FLOAT = 1, ENCODING_BYTE = 3 };

static double cell_value(const Contents *file, uint32_t encoding, size_t index)
{
    if (encoding == ENCODING_BYTE) {
        return (unsigned char)file->bytes[CELLS_AT + index] / 255.0;
    }
    uint32_t bits = contents_u32(file, CELLS_AT + index * sizeof bits);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? (double)value : 0;
}

static bool mean_of_grid(const Contents *file, double mean[3])
{
    if (file->size < CELLS_AT || memcmp(file->bytes, "VOL\3", 4) != 0) {
        return false;
    }
    uint32_t encoding = contents_u32(file, ENCODING_AT);
    uint32_t channels = contents_u32(file, CHANNELS_AT);
    double cells = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        cells *= contents_u32(file, SIZES_AT + axis * sizeof(uint32_t));
    }
    double bytes = cells * channels * (encoding == ENCODING_FLOAT ? 4 : 1);
    if ((encoding != ENCODING_FLOAT && encoding != ENCODING_BYTE) ||
        (channels != 1 && channels != 3) || bytes > (double)(file->size - CELLS_AT)) {
        return false;
    }
    for (size_t cell = 0; cell < (size_t)cells; cell++) {
        for (size_t c = 0; c < 3; c++) {
            mean[c] += cell_value(file, encoding, cell * channels + c % channels) / cells;
        }
    }
    return true;
}

static Input grid(Importer *importer, Element *volume)
{
    Input mean = {0};
    const char *name = string_parameter(importer, volume, "filename", NULL);
    Span span = parameter_span(volume, "filename");
    const Contents *file = importer_read_bytes(importer, name, span);
    if (file && !mean_of_grid(file, mean.rgb)) {
        importer_error(importer, span,
                       "%s is not a whole grid of floats or bytes, with 1 or 3 channels", name);
    }
    importer_warn(importer, volume->span, "a 'gridvolume' becomes its mean");
    return mean;
}

static Translated translate_volume(Translator *translator, Element *volume)
{
    Translated result = {0};
    Element *nested = next_plugin(volume, "volume");
    if (nested) { /* a cache */
        result = translate_once(translator, nested, translate_volume);
    } else if (has_type(volume, "constvolume")) {
        result.input = constant_parameter(translator, volume, "value", 1);
    } else if (has_type(volume, "gridvolume")) {
        result.input = grid(translator->importer, volume);
    } else {
        leave_out(translator, volume);
    }
    ignore_parameters(volume);
    return result;
}

Input volume_parameter(Translator *translator, Element *medium, const char *name)
{
    Element *parameter = find_parameter(medium, name);
    return parameter && has_tag(parameter->target, "volume")
               ? translate_once(translator, parameter->target, translate_volume).input
               : constant_parameter(translator, medium, name, 1);
}
