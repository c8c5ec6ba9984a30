/* Named textures, images, and the parameters that may refer to them. */
#include "src/base/path.h"
#include "src/import/scene/pbrt/translator.h"

static PbrtTexture plain(Operand value)
{
    return (PbrtTexture){value, value};
}

/* pbrt keeps the two kinds of texture apart, but an exporter may not. */
static PbrtTexture find_texture(const Parameters *parameters, const char *name, double fallback,
                                bool is_scalar)
{
    const Parameter *parameter = pbrt_find(parameters, name, TYPE_BIT(TEXTURE));
    if (!parameter) {
        Operand value = grey(fallback);
        pbrt_color(parameters, name, value.rgb);
        return plain(is_scalar ? pbrt_mean(parameters, value) : value);
    }
    Namespace spaces[] = {NAMES_SPECTRUM_TEXTURE, NAMES_FLOAT_TEXTURE};
    const char *texture_name = parameter->strings[0];
    const PbrtTexture *texture =
        pbrt_look_up(parameters->translator, spaces[is_scalar], texture_name);
    if (texture) {
        return *texture;
    }
    texture = pbrt_look_up(parameters->translator, spaces[!is_scalar], texture_name);
    if (texture) {
        return is_scalar ? plain(pbrt_mean(parameters, texture->value)) : *texture;
    }
    pbrt_complain(parameters, parameter->span,
                  phrase("the texture '%s' is not defined", texture_name));
    return plain(grey(fallback));
}

Operand pbrt_operand(const Parameters *parameters, const char *name, double fallback)
{
    return find_texture(parameters, name, fallback, false).value;
}

Operand pbrt_scalar(const Parameters *parameters, const char *name, double fallback)
{
    return find_texture(parameters, name, fallback, true).value;
}

Operand pbrt_alpha(const Parameters *parameters, const char *name)
{
    return find_texture(parameters, name, 1, true).opacity;
}

Draft pbrt_begin_image(const Parameters *parameters, const char *name)
{
    Draft image = draft_begin(parameters->importer, NODE_IMAGE, parameters->span);
    draft_file(pbrt_at(image, parameters, name), PROP_FILE, pbrt_string(parameters, name, ""));
    return image;
}

/* An image takes no coordinates but a shape's own. */
static void set_mapping(Draft image, const Parameters *parameters)
{
    const char *mapping = pbrt_string(parameters, "mapping", "uv");
    double scale[2] = {pbrt_number(parameters, "uscale", 1), pbrt_number(parameters, "vscale", 1)};
    double offset[2] = {pbrt_number(parameters, "udelta", 0), pbrt_number(parameters, "vdelta", 0)};
    if (strcmp(mapping, "planar") == 0) {
        const Affine *to_world = &parameters->translator->state.transform.at[TIME_START];
        const double *axes[2] = {pbrt_numbers(parameters, "v1", 3, PBRT_X),
                                 pbrt_numbers(parameters, "v2", 3, PBRT_Y)};
        for (int i = 0; i < 2; i++) {
            scale[i] = sqrt(pbrt_dot(axes[i], axes[i])) / affine_largest_scale(to_world);
        }
        draft_string(image, PROP_PROJECTION, "triplanar");
        importer_warn(image.importer, image.span, "an image's planar mapping becomes triplanar");
    } else if (strcmp(mapping, "uv") != 0) {
        importer_warn(image.importer, image.span, "an image's %s mapping becomes the shape's uv",
                      mapping);
    }
    if (scale[0] != 1 || scale[1] != 1) {
        /* A scale cannot be 0, but this one is as good. */
        scale[0] = scale[0] != 0 ? scale[0] : 1e-20;
        scale[1] = scale[1] != 0 ? scale[1] : 1e-20;
        draft_numbers(image, PROP_SCALE, scale, 2);
    }
    if (offset[0] != 0 || offset[1] != 0) {
        draft_numbers(image, PROP_OFFSET, offset, 2);
    }
}

static void set_lookup(Draft image, const Parameters *parameters)
{
    const char *wrap = pbrt_string(parameters, "wrap", "repeat");
    if (strcmp(wrap, "repeat") != 0) {
        draft_string(image, PROP_WRAP, "clamp");
    }
    if (!pbrt_is_among(wrap, "repeat clamp")) {
        importer_warn(image.importer, image.span, "the wrap '%s' becomes 'clamp'", wrap);
    }
    if (strcmp(pbrt_string(parameters, "filter", ""), "point") == 0) {
        draft_string(image, PROP_FILTER, "nearest");
    }
    pbrt_ignore(parameters, "maxanisotropy trilinear");
}

/* pbrt decodes integers as sRGB even where they are not colours. Returns the power that is still to
 * be applied. */
static double set_encoding(Draft image, const Parameters *parameters, const char *file)
{
    bool has_floats = path_has_suffix(file, ".exr") || path_has_suffix(file, ".pfm") ||
                      path_has_suffix(file, ".hdr");
    bool is_srgb = pbrt_bool(parameters, "gamma", true);
    const char *encoding = pbrt_string(parameters, "encoding", is_srgb ? "sRGB" : "linear");
    double gamma = strncmp(encoding, "gamma ", 6) == 0 ? strtod(encoding + 6, NULL) : 0;
    gamma = pbrt_number(parameters, "gamma", gamma);
    if (has_floats) {
        return 1;
    }
    draft_string(image, PROP_ENCODING,
                 gamma > 0 || strcmp(encoding, "linear") == 0 ? "linear" : "srgb");
    return gamma > 0 ? gamma : 1;
}

static Operand adjust(const Parameters *parameters, Operand value, double gamma)
{
    value = gamma != 1 ? APPLY(parameters, POW, value, grey(gamma)) : value;
    value = APPLY(parameters, MULTIPLY, value, grey(pbrt_number(parameters, "scale", 1)));
    if (pbrt_bool(parameters, "invert", false)) {
        value = APPLY(parameters, MAX, APPLY(parameters, SUBTRACT, grey(1), value), grey(0));
    }
    return value;
}

/* As one number, pbrt-v3 takes an image's luminance, and pbrt-v4 its alpha or else its mean. */
static PbrtTexture make_image(const Parameters *parameters, bool is_scalar)
{
    const char *file = pbrt_string(parameters, "filename", "");
    bool is_v3 = parameters->translator->is_v3;
    if (is_v3 && !importer_find(parameters->importer, file, parameters->span)) {
        importer_warn(parameters->importer, parameters->span,
                      "the image '%s' is not found, so it becomes grey", file);
        pbrt_ignore(parameters, "uscale vscale udelta vdelta mapping v1 v2 wrap gamma scale "
                                "maxanisotropy trilinear");
        return (PbrtTexture){grey(0.5), grey(1)};
    }
    Draft draft = pbrt_begin_image(parameters, "filename");
    set_mapping(draft, parameters);
    set_lookup(draft, parameters);
    double gamma = set_encoding(draft, parameters, file);
    Operand image = textured(draft_finish(draft));
    if (!is_scalar) {
        return plain(adjust(parameters, image, gamma));
    }
    if (is_v3) {
        return plain(
            adjust(parameters, APPLY(parameters, DOT, image, triple(PBRT_LUMINANCE)), gamma));
    }
    return (PbrtTexture){adjust(parameters, pbrt_mean(parameters, image), gamma),
                         adjust(parameters, image, gamma)};
}

/* The two versions name the factors differently. */
static PbrtTexture make_product(const Parameters *parameters, bool is_scalar)
{
    static const char *const factors[] = {"tex", "scale", "tex1", "tex2"};
    PbrtTexture product = plain(grey(1));
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        PbrtTexture factor = find_texture(parameters, factors[i], 1, is_scalar || i == 1);
        product.value = APPLY(parameters, MULTIPLY, product.value, factor.value);
        product.opacity = is_scalar ? APPLY(parameters, MULTIPLY, product.opacity, factor.opacity)
                                    : product.value;
    }
    return product;
}

static PbrtTexture make_texture(const Parameters *parameters, const char *type, bool is_scalar)
{
    if (strcmp(type, "imagemap") == 0) {
        return make_image(parameters, is_scalar);
    }
    if (strcmp(type, "scale") == 0) {
        return make_product(parameters, is_scalar);
    }
    if (strcmp(type, "constant") == 0) {
        return find_texture(parameters, "value", 1, is_scalar);
    }
    Operand pattern;
    if (pbrt_make_pattern(parameters, type, &pattern)) {
        return plain(is_scalar && !pattern.node ? pbrt_mean(parameters, pattern) : pattern);
    }
    importer_warn(parameters->importer, parameters->span, "the texture '%s' becomes grey", type);
    pbrt_ignore(parameters, "filename encoding gamma scale");
    return (PbrtTexture){grey(0.5), grey(1)};
}

const PbrtTexture *pbrt_make_texture(const Parameters *parameters)
{
    const char *const *words = parameters->directive->words;
    if (!pbrt_is_among(words[1], "float spectrum color rgb")) {
        importer_error(parameters->importer, parameters->span,
                       "a texture is \"float\" or \"spectrum\", not \"%s\"", words[1]);
    }
    PbrtTexture *texture = arena_allocate(&parameters->translator->arena, sizeof *texture);
    *texture = make_texture(parameters, words[2], strcmp(words[1], "float") == 0);
    importer_name(parameters->importer, texture->value.node, words[0]);
    importer_name(parameters->importer, texture->opacity.node, words[0]);
    pbrt_warn_unused(parameters, words[2]);
    return texture;
}
