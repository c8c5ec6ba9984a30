/* Textures. Mitsuba looks one up at its `to_uv` times the shape's coordinates, with v = 0 at the
 * top of an image. */
#include "src/base/path.h"
#include "src/import/scene/mitsuba/translator.h"

/* From a node's (u, v, 1) to where Mitsuba looks the texture up. */
typedef struct {
    double m[2][3];
} UvMap;

static UvMap uv_map_of(Translator *translator, Element *texture)
{
    Importer *importer = translator->importer;
    Affine to_uv = transform_parameter(importer, texture, "to_uv");
    double both = number_parameter(importer, texture, "uvscale", 1);
    const double scale[] = {number_parameter(importer, texture, "uscale", both),
                            number_parameter(importer, texture, "vscale", both)};
    const double offset[] = {number_parameter(importer, texture, "uoffset", 0),
                             number_parameter(importer, texture, "voffset", 0)};
    UvMap map;
    for (int i = 0; i < 2; i++) {
        double *row = map.m[i];
        row[0] = scale[i] * to_uv.m[i][0];
        row[1] = scale[i] * to_uv.m[i][1];
        row[2] = scale[i] * to_uv.m[i][ORIGIN] + offset[i];
        if (translator->v_direction == V_FLIPPED) {
            row[2] += row[1];
            row[1] = -row[1];
        }
    }
    translator->reads_uv = true;
    return map;
}

/* An image has v = 0 at its bottom. It scales, turns and offsets, which leaves no room for shear.
 */
static void draft_uv_map(Draft image, UvMap map)
{
    const double along_u[] = {map.m[0][0], -map.m[1][0]};
    const double along_v[] = {map.m[0][1], -map.m[1][1]};
    double turn = along_u[1] == 0 ? 0 : atan2(along_u[1], along_u[0]);
    double scale[] = {cos(turn) * along_u[0] + sin(turn) * along_u[1],
                      cos(turn) * along_v[1] - sin(turn) * along_v[0]};
    if (fabs(cos(turn) * along_v[0] + sin(turn) * along_v[1]) > 1e-4 * fabs(scale[1])) {
        importer_warn(image.importer, image.span, "the shear of a bitmap's 'to_uv' is left out");
    }
    for (int i = 0; i < 2; i++) {
        scale[i] = scale[i] == 0 ? 1e-20 : scale[i];
    }
    if (scale[0] != 1 || scale[1] != 1) {
        draft_numbers(image, PROP_SCALE, scale, 2);
    }
    if (turn != 0) {
        draft_number(image, PROP_ROTATE, turn * 180 / M_PI);
    }
    if (map.m[0][2] != 0 || map.m[1][2] != 1) {
        draft_numbers(image, PROP_OFFSET, (double[]){map.m[0][2], 1 - map.m[1][2]}, 2);
    }
}

static void draft_wrap(Draft image, Element *bitmap)
{
    enum { MODE_COUNT = 3 };
    static const char *const modes[] = {"repeat", "mirror", "clamp", "zero",
                                        "one",    "black",  "white", NULL};
    static const char *const names[] = {"wrap_mode_u", "wrap_mode_v"};
    int both = choice_parameter(image.importer, bitmap, "wrap_mode", modes, 0);
    Value pair[2];
    bool repeats = true;
    for (int i = 0; i < 2; i++) {
        int mode = choice_parameter(image.importer, bitmap, names[i], modes, both);
        if (mode >= MODE_COUNT) {
            importer_warn(image.importer, image.span, "the wrap mode '%s' becomes 'clamp'",
                          modes[mode]);
        }
        pair[i] = string_value(mode < MODE_COUNT ? modes[mode] : "clamp");
        repeats &= mode == 0;
    }
    if (!repeats) {
        draft_value(image, PROP_WRAP, list_value(pair, 2));
    }
}

static bool holds_floats(const char *name)
{
    return path_has_suffix(name, ".exr") || path_has_suffix(name, ".hdr") ||
           path_has_suffix(name, ".rgbe") || path_has_suffix(name, ".pfm");
}

/* Mitsuba decodes sRGB whatever an image is used for, unless it is `raw` or has a `gamma`. */
static Input bitmap(Translator *translator, Element *texture)
{
    Importer *importer = translator->importer;
    const char *name = string_parameter(importer, texture, "filename", NULL);
    const char *channel = string_parameter(importer, texture, "channel", "");
    double gamma = number_parameter(importer, texture, "gamma", 0);
    bool is_raw = bool_parameter(importer, texture, "raw", false) || gamma > 0 ||
                  (gamma == 0 && holds_floats(name)) || strcmp(channel, "a") == 0;
    Draft image = draft_begin(importer, NODE_IMAGE, texture->span);
    draft_file(draft_at(image, parameter_span(texture, "filename")), PROP_FILE, name);
    draft_string(image, PROP_ENCODING, is_raw ? "linear" : "srgb");
    if (channel[0]) {
        draft_string(draft_at(image, parameter_span(texture, "channel")), PROP_CHANNEL, channel);
    }
    if (is_among(string_parameter(importer, texture, "filter_type", ""), WORDS("nearest"))) {
        draft_string(image, PROP_FILTER, "nearest");
    }
    draft_wrap(image, texture);
    draft_uv_map(image, uv_map_of(translator, texture));
    Input texels = {.texture = draft_finish(image), .span = texture->span};
    return input_with(importer, OPERATION_POW, texels, gamma > 0 ? gamma : 1);
}

/* The fraction of Mitsuba's u or v, after `shift` is added. */
static Input fraction_of(Importer *importer, const double row[3], double shift, Span span)
{
    Input uv = {.texture = draft_finish(draft_begin(importer, NODE_COORDINATE, span)),
                .span = span};
    Input along = input_apply(importer, OPERATION_DOT, uv, (Input){.rgb = {row[0], row[1], 0}});
    return input_with(importer, OPERATION_MODULO,
                      input_with(importer, OPERATION_ADD, along, row[2] + shift), 1);
}

/* 0 below the edge, and 1 above it. */
static Input step(Importer *importer, Input input, double edge)
{
    Draft ramp = draft_begin(importer, NODE_RAMP, input.span);
    draft_input(ramp, PROP_OF, input);
    draft_number(ramp, PROP_LOW, edge);
    draft_number(ramp, PROP_HIGH, edge);
    return (Input){.texture = draft_finish(ramp), .span = input.span};
}

/* Mitsuba has two squares to a unit. A checker node can only scale them. */
static Input checkerboard(Translator *translator, Element *texture)
{
    Importer *importer = translator->importer;
    Input even = color_parameter(translator, texture, "color0", 0.4);
    Input odd = color_parameter(translator, texture, "color1", 0.2);
    UvMap map = uv_map_of(translator, texture);
    if (map.m[0][1] != 0 || map.m[1][0] != 0 || map.m[0][0] * map.m[1][1] == 0 ||
        fmod(map.m[0][2], 0.5) != 0 || fmod(map.m[1][2], 0.5) != 0) {
        Input u = step(importer, fraction_of(importer, map.m[0], 0, texture->span), 0.5);
        Input v = step(importer, fraction_of(importer, map.m[1], 0, texture->span), 0.5);
        Input squares = input_apply(importer, OPERATION_ADD, u, v);
        return input_lerp(importer, even, odd, input_with(importer, OPERATION_MODULO, squares, 2));
    }
    bool is_swapped = fmod(map.m[0][2] + map.m[1][2], 1) != 0;
    Draft checker = draft_begin(importer, NODE_CHECKER, texture->span);
    draft_input(checker, PROP_A, is_swapped ? odd : even);
    draft_input(checker, PROP_B, is_swapped ? even : odd);
    draft_numbers(checker, PROP_SCALE, (double[]){2 * map.m[0][0], 2 * map.m[1][1]}, 2);
    return (Input){.texture = draft_finish(checker)};
}

static Input grid(Translator *translator, Element *texture)
{
    Importer *importer = translator->importer;
    Input ground = color_parameter(translator, texture, "color0", 0.2);
    Input lines = color_parameter(translator, texture, "color1", 0.4);
    double half_width = number_parameter(importer, texture, "line_width", 0.01);
    UvMap map = uv_map_of(translator, texture);
    Input u = fraction_of(importer, map.m[0], half_width, texture->span);
    Input v = fraction_of(importer, map.m[1], half_width, texture->span);
    Input nearest = input_apply(importer, OPERATION_MIN, u, v);
    return input_lerp(importer, lines, ground, step(importer, nearest, 2 * half_width));
}

static Input scaled(Translator *translator, Element *texture)
{
    Input factor = color_parameter(translator, texture, "scale", 1);
    Element *nested = next_plugin(texture, "texture");
    Input value =
        nested ? color_of(translator, nested) : color_parameter(translator, texture, "value", 1);
    return input_apply(translator->importer, OPERATION_MULTIPLY, value, factor);
}

static Input vertex_colors(Translator *translator, Element *texture)
{
    Importer *importer = translator->importer;
    const char *name = string_parameter(importer, texture, "name", "vertex_color");
    if (strcmp(name, "vertex_color") != 0) {
        importer_warn(importer, texture->span, "the mesh attribute '%s' becomes the mesh's colour",
                      name);
    }
    Input colors = {.texture =
                        draft_finish(draft_begin(importer, NODE_VERTEX_COLOR, texture->span)),
                    .span = texture->span};
    return input_with(importer, OPERATION_MULTIPLY, colors,
                      number_parameter(importer, texture, "scale", 1));
}

static Translated translate_texture(Translator *translator, Element *texture)
{
    static const struct {
        const char *type;
        Input (*translate)(Translator *translator, Element *texture);
    } kinds[] = {
        {"bitmap", bitmap}, {"checkerboard", checkerboard},  {"gridtexture", grid},
        {"scale", scaled},  {"vertexcolors", vertex_colors}, {"mesh_attribute", vertex_colors},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_type(texture, kinds[i].type)) {
            return (Translated){.input = kinds[i].translate(translator, texture)};
        }
    }
    importer_warn(translator->importer, texture->span, "the texture '%s' becomes a plain colour",
                  texture->type);
    Input color = color_parameter(translator, texture, "interior_color", 0.5);
    ignore_parameters(texture);
    return (Translated){.input = color};
}

Input color_of(Translator *translator, Element *element)
{
    Element *target = element->target;
    Input color = has_tag(target, "texture") && !is_spectrum_plugin(target)
                      ? translate_once(translator, target, translate_texture).input
                      : constant_of(translator, target);
    color.span = element->span;
    return color;
}

static bool has_one_channel(const Node *texture)
{
    if (node_type(texture) != NODE_CHECKER) {
        return node_is_set(texture, PROP_CHANNEL);
    }
    return !node_node(texture, PROP_A) && !node_node(texture, PROP_B) &&
           input_is_grey(color_as_input(node_numbers(texture, PROP_A))) &&
           input_is_grey(color_as_input(node_numbers(texture, PROP_B)));
}

Input scalar_of(Translator *translator, Element *element)
{
    Input color = color_of(translator, element);
    return color.texture && has_one_channel(color.texture)
               ? color
               : input_luminance(translator->importer, color);
}

Input color_parameter(Translator *translator, Element *plugin, const char *name, double fallback)
{
    Element *parameter = find_parameter(plugin, name);
    return parameter ? color_of(translator, parameter) : constant_input(fallback);
}

Input scalar_parameter(Translator *translator, Element *plugin, const char *name, double fallback)
{
    Element *parameter = find_parameter(plugin, name);
    return parameter ? scalar_of(translator, parameter) : constant_input(fallback);
}

Input constant_parameter(Translator *translator, Element *plugin, const char *name, double fallback)
{
    Input input = color_parameter(translator, plugin, name, fallback);
    if (input.texture) {
        importer_warn(translator->importer, input.span,
                      "a texture for the '%s' of the %s '%s' becomes %g", name, plugin->tag,
                      plugin->type, fallback);
    }
    return input.texture ? constant_input(fallback) : input;
}
