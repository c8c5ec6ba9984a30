/* The BSDFs that hold no others. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "src/import/scene/mitsuba/translator.h"
#include "src/import/spectra/spectra.h"

/* Mitsuba's own index for BK7 is that of the near infrared. */
static const double BK7 = 1.5046;
static const double AIR = 1.000277;
static const double POLYPROPYLENE = 1.49;

/* GGX's alpha along u and v. */
typedef struct {
    Input u, v;
} Alphas;

Draft begin_diffuse(Translator *translator, Input color, Span span)
{
    Draft diffuse = draft_begin(translator->importer, NODE_DIFFUSE, span);
    draft_input(diffuse, PROP_COLOR, color);
    return diffuse;
}

Draft begin_mix(Translator *translator, const Node *a, const Node *b, Input amount, Span span)
{
    Draft mix = draft_begin(translator->importer, NODE_MIX, span);
    draft_node(mix, PROP_A, a);
    draft_node(mix, PROP_B, b);
    draft_input(mix, PROP_AMOUNT, amount);
    return mix;
}

double index_parameter(Translator *translator, Element *plugin, const char *name, double fallback)
{
    Importer *importer = translator->importer;
    const Element *parameter = find_parameter(plugin, name);
    Dielectric dielectric = {fallback, 0};
    if (parameter && has_tag(parameter, "string")) {
        const char *substance = required_attribute(importer, parameter, "value");
        if (strcasecmp(substance, "bk7") == 0) {
            return BK7;
        }
        if (!named_dielectric(substance, &dielectric)) {
            dielectric.ior = isalpha((unsigned char)substance[0])
                                 ? 0
                                 : attribute_number(importer, parameter, "value", "");
        }
    } else {
        dielectric.ior = number_parameter(importer, plugin, name, fallback);
    }
    if (parameter && dielectric.ior <= 0) {
        importer_error(importer, parameter->span,
                       "'%s' must be above 0, or name a substance such as 'water' or 'bk7'",
                       parameter->name);
        return fallback;
    }
    return dielectric.ior;
}

static double relative_index(Translator *translator, Element *bsdf, double fallback)
{
    double inside = index_parameter(translator, bsdf, "int_ior", fallback);
    return inside / index_parameter(translator, bsdf, "ext_ior", AIR);
}

static int32_t index_key(double index)
{
    return (int32_t)lround(100 * fmin(index, 1000));
}

void list_solid_indices(Translator *translator)
{
    const Tree *tree = &translator->tree;
    for (size_t i = 0; i < tree->elements.count; i++) {
        Element *bsdf = tree->elements.items[i];
        if (has_tag(bsdf, "bsdf") && is_among(bsdf->type, WORDS("dielectric", "roughdielectric"))) {
            int32_t key = index_key(index_parameter(translator, bsdf, "int_ior", BK7));
            map_add(&translator->solid_indices, &key, sizeof key);
        }
    }
}

static Alphas read_alphas(Translator *translator, Element *bsdf)
{
    Input both = scalar_parameter(translator, bsdf, "alpha", 0.1);
    Element *u = find_parameter(bsdf, "alpha_u");
    Element *v = find_parameter(bsdf, "alpha_v");
    translator->reads_uv |= u || v;
    return (Alphas){u ? scalar_of(translator, u) : both, v ? scalar_of(translator, v) : both};
}

static Alphas alphas_of(Translator *translator, Element *bsdf)
{
    if (strncmp(bsdf->type, "rough", strlen("rough")) != 0 && !has_type(bsdf, "pplastic")) {
        return (Alphas){0};
    }
    const char *distribution =
        string_parameter(translator->importer, bsdf, "distribution", "beckmann");
    if (strcasecmp(distribution, "ggx") != 0) {
        importer_warn(translator->importer, parameter_span(bsdf, "distribution"),
                      "the microfacet distribution '%s' becomes GGX", distribution);
    }
    return read_alphas(translator, bsdf);
}

static bool is_isotropic(Alphas alphas)
{
    return alphas.u.texture == alphas.v.texture && alphas.u.rgb[0] == alphas.v.rgb[0];
}

static void draft_isotropic(Draft draft, Alphas alphas)
{
    Importer *importer = draft.importer;
    Input roughness = input_with(importer, OPERATION_POW, alphas.u, 0.5);
    if (!is_isotropic(alphas)) {
        importer_warn(importer, draft.span, "anisotropic roughness is averaged");
        Input product = input_apply(importer, OPERATION_MULTIPLY, alphas.u, alphas.v);
        roughness = input_with(importer, OPERATION_POW, product, 0.25);
    }
    draft_input(draft, PROP_ROUGHNESS, roughness);
}

/* Along the anisotropy, alpha runs from roughness^2 to 1 as anisotropy^2 does from 0 to 1. */
static void draft_anisotropic(Draft draft, Alphas alphas)
{
    if (is_isotropic(alphas) || alphas.u.texture || alphas.v.texture) {
        draft_isotropic(draft, alphas);
        return;
    }
    double low = fmin(fmax(fmin(alphas.u.rgb[0], alphas.v.rgb[0]), 0), 0.999);
    double high = fmax(fmax(alphas.u.rgb[0], alphas.v.rgb[0]), low);
    draft_number(draft, PROP_ROUGHNESS, sqrt(low));
    draft_number(draft, PROP_ANISOTROPY, sqrt((high - low) / (1 - low)));
    if (alphas.v.rgb[0] > alphas.u.rgb[0]) {
        draft_number(draft, PROP_ANISOTROPY_ROTATION, 90);
    }
}

static Input diffuse_color(Translator *translator, Element *bsdf)
{
    const char *name = find_parameter(bsdf, "reflectance")  ? "reflectance"
                       : find_parameter(bsdf, "base_color") ? "base_color"
                                                            : "diffuse_reflectance";
    return color_parameter(translator, bsdf, name, 0.5);
}

static Draft diffuse(Translator *translator, Element *bsdf)
{
    return begin_diffuse(translator, diffuse_color(translator, bsdf), bsdf->span);
}

static Draft as_diffuse(Translator *translator, Element *bsdf)
{
    importer_warn(translator->importer, bsdf->span, "the bsdf '%s' becomes diffuse", bsdf->type);
    Draft draft = diffuse(translator, bsdf);
    ignore_parameters(bsdf);
    return draft;
}

typedef struct {
    Input eta, k;
    bool is_mirror; /* it reflects all light, and has no index */
} Conductor;

static Conductor conductor_of(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    const char *name =
        string_parameter(importer, bsdf, "material", bsdf->is_legacy ? "Cu" : "none");
    Conductor metal = {constant_input(0), constant_input(1), false};
    /* Mitsuba has two measurements of some metals. */
    char formula[16];
    snprintf(formula, sizeof formula, "%.*s", (int)strcspn(name, "_"), name);
    if (strcasecmp(name, "none") != 0 && !named_metal(formula, metal.eta.rgb, metal.k.rgb)) {
        importer_error(importer, parameter_span(bsdf, "material"),
                       "there is no metal named '%.60s'; give a formula such as 'Au'", name);
    }
    if (find_parameter(bsdf, "eta")) {
        metal.eta = constant_parameter(translator, bsdf, "eta", 0);
    }
    if (find_parameter(bsdf, "k")) {
        metal.k = constant_parameter(translator, bsdf, "k", 1);
    }
    double outside = index_parameter(translator, bsdf, "ext_eta", 1);
    metal.eta = input_with(importer, OPERATION_DIVIDE, metal.eta, outside);
    metal.k = input_with(importer, OPERATION_DIVIDE, metal.k, outside);
    metal.is_mirror = input_equals(metal.eta, 0);
    return metal;
}

static Input head_on_reflectance(Translator *translator, Conductor metal, Input tint)
{
    Input color = {0};
    for (int c = 0; c < 3; c++) {
        double eta = fmax(metal.eta.rgb[c], 0);
        color.rgb[c] = 1 - 4 * eta / ((eta + 1) * (eta + 1) + metal.k.rgb[c] * metal.k.rgb[c]);
    }
    return input_apply(translator->importer, OPERATION_MULTIPLY, tint, color);
}

/* `specular_reflectance` multiplies at all angles. For a grey, a mix with black does the same. */
static Draft conductor(Translator *translator, Element *bsdf)
{
    Conductor metal = conductor_of(translator, bsdf);
    Input tint = color_parameter(translator, bsdf, "specular_reflectance", 1);
    Draft draft = draft_begin(translator->importer, NODE_METAL, bsdf->span);
    draft_anisotropic(draft, alphas_of(translator, bsdf));
    if (!input_is_grey(tint)) {
        importer_warn(translator->importer, tint.span,
                      "a conductor's coloured 'specular_reflectance' fades at grazing angles");
        draft_input(draft, PROP_COLOR, head_on_reflectance(translator, metal, tint));
        return draft;
    }
    if (metal.is_mirror) {
        draft_number(draft, PROP_COLOR, 1);
    } else {
        draft_input(draft, PROP_ETA, metal.eta);
        draft_input(draft, PROP_K, metal.k);
    }
    if (tint.rgb[0] >= 1) {
        return draft;
    }
    const Node *black = draft_finish(begin_diffuse(translator, constant_input(0), bsdf->span));
    return begin_mix(translator, black, draft_finish(draft), tint, bsdf->span);
}

/* Mitsuba gives a surface the indices on both its sides, whereas glass has only its own and meets
 * whatever surrounds it. So the ratio is right unless some other solid has the outer index. */
static double solid_index(Translator *translator, Element *bsdf)
{
    double inside = index_parameter(translator, bsdf, "int_ior", BK7);
    double outside = index_parameter(translator, bsdf, "ext_ior", AIR);
    int32_t key = index_key(outside);
    uint32_t unused = 0;
    if (key == index_key(1) || key == index_key(inside) ||
        !map_find(&translator->solid_indices, &key, sizeof key, &unused)) {
        return inside / outside;
    }
    importer_warn(translator->importer, parameter_span(bsdf, "ext_ior"),
                  "a dielectric within another meets what surrounds it, whatever its 'ext_ior'");
    return inside;
}

static Draft dielectric(Translator *translator, Element *bsdf)
{
    Draft glass = draft_begin(translator->importer, NODE_GLASS, bsdf->span);
    bool is_thin = has_type(bsdf, "thindielectric");
    draft_number(glass, PROP_IOR,
                 is_thin ? relative_index(translator, bsdf, BK7) : solid_index(translator, bsdf));
    if (is_thin) {
        draft_bool(glass, PROP_THIN, true);
    }
    if (has_type(bsdf, "roughdielectric")) {
        draft_isotropic(glass, alphas_of(translator, bsdf));
    }
    draft_input_unless(glass, PROP_COLOR,
                       color_parameter(translator, bsdf, "specular_transmittance", 1), 1);
    Input reflectance = color_parameter(translator, bsdf, "specular_reflectance", 1);
    if (!input_equals(reflectance, 1)) {
        importer_warn(translator->importer, reflectance.span,
                      "a dielectric's 'specular_reflectance' is taken to be 1");
    }
    return glass;
}

/* The share of diffuse light inside a coat that its surface sends back down. */
static double internal_reflectance(double ior)
{
    enum { STEPS = 64 };
    double transmitted = 0;
    for (int i = 0; i < STEPS; i++) {
        double outside = (i + 0.5) / STEPS;
        double inside = sqrt(fmax(0, 1 - (1 - outside * outside) / (ior * ior)));
        double s = (outside - ior * inside) / (outside + ior * inside);
        double p = (ior * outside - inside) / (ior * outside + inside);
        transmitted += 2 * outside * (1 - (s * s + p * p) / 2) / STEPS;
    }
    return 1 - transmitted / (ior * ior);
}

/* Bounces inside a plastic's coat turn a colour c into c / (1 - F c). Unless it is `nonlinear`,
 * Mitsuba has d / (1 - F) instead, and this is the c that gives as much. */
static Input color_under_coat(Importer *importer, Input color, double ior)
{
    double share = internal_reflectance(ior);
    Input divisor = input_with(importer, OPERATION_MULTIPLY, color, share);
    divisor = input_with(importer, OPERATION_ADD, divisor, 1 - share);
    return input_apply(importer, OPERATION_DIVIDE, color, divisor);
}

static Draft plastic(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    double ior = relative_index(translator, bsdf, POLYPROPYLENE);
    Input color = color_parameter(translator, bsdf, "diffuse_reflectance", 0.5);
    Input specular = color_parameter(translator, bsdf, "specular_reflectance", 1);
    bool is_linear = !bool_parameter(importer, bsdf, "nonlinear", false);
    bool is_plain = input_equals(specular, 1) && !has_type(bsdf, "pplastic");
    Draft draft = draft_begin(importer, is_plain ? NODE_PLASTIC : NODE_PRINCIPLED, bsdf->span);
    if (is_plain) {
        color = is_linear ? color_under_coat(importer, color, ior) : color;
    } else {
        importer_warn(
            importer, bsdf->span,
            "a 'pplastic', or a plastic with a 'specular_reflectance', becomes principled");
        Input strength = input_luminance(importer, specular);
        draft_input(draft, PROP_SPECULAR, strength);
        if (!input_is_grey(specular)) {
            draft_input(draft, PROP_SPECULAR_COLOR,
                        input_apply(importer, OPERATION_DIVIDE, specular, strength));
        }
    }
    draft_input(draft, PROP_COLOR, color);
    draft_number(draft, PROP_IOR, ior);
    draft_isotropic(draft, alphas_of(translator, bsdf));
    return draft;
}

/* Light crosses the coat twice, and on average aslant. */
static Input coat_transmittance(Translator *translator, Element *coating)
{
    const double mean_path = 2.3;
    double thickness = number_parameter(translator->importer, coating, "thickness", 1);
    Input share = constant_parameter(translator, coating, "sigma_a", 0);
    for (int c = 0; c < 3; c++) {
        share.rgb[c] = exp(-mean_path * fmax(thickness * share.rgb[c], 0));
    }
    return share;
}

Draft begin_coated_surface(Translator *translator, Element *coating, Element *base)
{
    Importer *importer = translator->importer;
    bool is_metal = strstr(base->type, "conductor");
    importer_warn(importer, coating->span, "a coating over the bsdf '%s' becomes %s", base->type,
                  is_metal ? "a clearcoat" : "plastic");
    Draft draft = draft_begin(importer, is_metal ? NODE_PRINCIPLED : NODE_PLASTIC, coating->span);
    Alphas coat = alphas_of(translator, coating);
    double ior = relative_index(translator, coating, BK7);
    Input color = diffuse_color(translator, base);
    if (is_metal) {
        Input tint = color_parameter(translator, base, "specular_reflectance", 1);
        color = head_on_reflectance(translator, conductor_of(translator, base), tint);
        draft_number(draft, PROP_METALLIC, 1);
        draft_anisotropic(draft, alphas_of(translator, base));
        draft_number(draft, PROP_CLEARCOAT, 1);
        draft_input(draft, PROP_CLEARCOAT_ROUGHNESS,
                    input_with(importer, OPERATION_POW, coat.u, 0.5));
    } else {
        draft_number(draft, PROP_IOR, ior);
        draft_isotropic(draft, coat);
    }
    draft_input(
        draft, PROP_COLOR,
        input_apply(importer, OPERATION_MULTIPLY, color, coat_transmittance(translator, coating)));
    return draft;
}

static double largest_of(Input color, double for_a_texture)
{
    return color.texture ? for_a_texture : fmax(fmax(color.rgb[0], color.rgb[1]), color.rgb[2]);
}

/* A lobe about the mirror direction is twice as wide as one about the normal. */
static Alphas alphas_of_exponent(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    Input exponent = scalar_parameter(translator, bsdf, "exponent", 30);
    Input sum = input_with(importer, OPERATION_MULTIPLY, exponent, 2);
    Input alpha =
        input_with(importer, OPERATION_POW, input_with(importer, OPERATION_ADD, sum, 1), -0.5);
    return (Alphas){alpha, alpha};
}

/* Phong and Ward add a highlight without Fresnel to a diffuse colour. */
static Draft glossy(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    importer_warn(importer, bsdf->span, "the bsdf '%s' becomes a mix of diffuse and metal",
                  bsdf->type);
    Input matte = color_parameter(translator, bsdf, "diffuse_reflectance", 0.5);
    Input shine = color_parameter(translator, bsdf, "specular_reflectance", 0.2);
    double matte_peak = largest_of(matte, fmax(1 - largest_of(shine, 0.2), 0.5));
    double shine_peak = largest_of(shine, fmax(1 - matte_peak, 0.2));
    double excess = fmax(1, matte_peak + shine_peak); /* Mitsuba scales both down by it too */
    double share = shine_peak / excess;
    Draft metal = draft_begin(importer, NODE_METAL, bsdf->span);
    draft_input(metal, PROP_COLOR, input_with(importer, OPERATION_DIVIDE, shine, shine_peak));
    draft_anisotropic(metal, has_type(bsdf, "phong") ? alphas_of_exponent(translator, bsdf)
                                                     : read_alphas(translator, bsdf));
    find_parameter(bsdf, "variant");
    matte = input_with(importer, OPERATION_DIVIDE, matte, excess - shine_peak);
    const Node *base = draft_finish(begin_diffuse(translator, matte, bsdf->span));
    return begin_mix(translator, base, draft_finish(metal), constant_input(share), bsdf->span);
}

static Draft diffuse_transmitter(Translator *translator, Element *bsdf)
{
    Draft draft = draft_begin(translator->importer, NODE_PRINCIPLED, bsdf->span);
    draft_number(draft, PROP_SPECULAR, 0);
    draft_number(draft, PROP_DIFFUSE_TRANSMISSION, 1);
    draft_input(draft, PROP_DIFFUSE_TRANSMISSION_COLOR,
                color_parameter(translator, bsdf, "transmittance", 0.5));
    return draft;
}

static Draft null_surface(Translator *translator, Element *bsdf)
{
    return draft_begin(translator->importer, NODE_INVISIBLE, bsdf->span);
}

/* From white toward the hue of the base colour. */
static Input disney_tint(Translator *translator, Element *bsdf, const char *name, Input base)
{
    Importer *importer = translator->importer;
    Input amount = scalar_parameter(translator, bsdf, name, 0);
    if (input_equals(amount, 0)) {
        return constant_input(1);
    }
    Input hue = input_apply(importer, OPERATION_DIVIDE, base, input_luminance(importer, base));
    return input_lerp(importer, constant_input(1), hue, amount);
}

static void draft_disney_roughness(Translator *translator, Element *bsdf, Draft draft)
{
    Input roughness = scalar_parameter(translator, bsdf, "roughness", 0.5);
    Input anisotropy = constant_parameter(translator, bsdf, "anisotropic", 0);
    if (input_equals(anisotropy, 0)) {
        draft_input(draft, PROP_ROUGHNESS, roughness);
        return;
    }
    translator->reads_uv = true;
    double aspect = sqrt(1 - 0.9 * fmin(anisotropy.rgb[0], 1));
    Input alpha = input_with(draft.importer, OPERATION_POW, roughness, 2);
    draft_anisotropic(draft,
                      (Alphas){input_with(draft.importer, OPERATION_DIVIDE, alpha, aspect),
                               input_with(draft.importer, OPERATION_MULTIPLY, alpha, aspect)});
}

/* Disney's clearcoat is a quarter of a real one, and its sheen about as much of glTF's. */
static void draft_disney_layers(Translator *translator, Element *bsdf, Draft draft, Input base)
{
    Importer *importer = translator->importer;
    Input sheen = scalar_parameter(translator, bsdf, "sheen", 0);
    Input sheen_tint = disney_tint(translator, bsdf, "sheen_tint", base);
    Input coat = scalar_parameter(translator, bsdf, "clearcoat", 0);
    Input gloss = scalar_parameter(translator, bsdf, "clearcoat_gloss", 0);
    if (!input_equals(sheen, 0)) {
        sheen = input_with(importer, OPERATION_MULTIPLY, sheen, 0.25);
        draft_input(draft, PROP_SHEEN,
                    input_apply(importer, OPERATION_MULTIPLY, sheen, sheen_tint));
    }
    if (!input_equals(coat, 0)) {
        Input alpha = input_lerp(importer, constant_input(0.1), constant_input(0.001), gloss);
        draft_input(draft, PROP_CLEARCOAT, input_with(importer, OPERATION_MULTIPLY, coat, 0.25));
        draft_input(draft, PROP_CLEARCOAT_ROUGHNESS,
                    input_with(importer, OPERATION_POW, alpha, 0.5));
    }
}

/* `specular` is the reflectance head on, over 0.08. */
static double disney_index(Translator *translator, Element *bsdf)
{
    if (find_parameter(bsdf, "eta")) {
        return constant_parameter(translator, bsdf, "eta", 1.5).rgb[0];
    }
    double specular = constant_parameter(translator, bsdf, "specular", 0.5).rgb[0];
    return 2 / (1 - sqrt(0.08 * fmin(fmax(specular, 0), 4))) - 1;
}

static Draft principled(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    importer_warn(importer, bsdf->span, "the bsdf '%s' has glTF's lobes in place of Disney's",
                  bsdf->type);
    Draft draft = draft_begin(importer, NODE_PRINCIPLED, bsdf->span);
    Input base = color_parameter(translator, bsdf, "base_color", 0.5);
    draft_input(draft, PROP_COLOR, base);
    draft_number(draft, PROP_IOR, disney_index(translator, bsdf));
    draft_disney_roughness(translator, bsdf, draft);
    draft_input_unless(draft, PROP_METALLIC, scalar_parameter(translator, bsdf, "metallic", 0), 0);
    draft_input_unless(draft, PROP_TRANSMISSION,
                       scalar_parameter(translator, bsdf, "spec_trans", 0), 0);
    draft_input_unless(draft, PROP_SPECULAR_COLOR, disney_tint(translator, bsdf, "spec_tint", base),
                       1);
    draft_disney_layers(translator, bsdf, draft, base);
    find_parameter(bsdf, "flatness");
    if (has_type(bsdf, "principledthin")) {
        Input passing = scalar_parameter(translator, bsdf, "diff_trans", 0); /* from 0 to 2 */
        draft_bool(draft, PROP_THIN, true);
        draft_input_unless(draft, PROP_DIFFUSE_TRANSMISSION,
                           input_with(importer, OPERATION_MULTIPLY, passing, 0.5), 0);
        draft_input(draft, PROP_DIFFUSE_TRANSMISSION_COLOR, base);
    }
    return draft;
}

Draft begin_surface(Translator *translator, Element *bsdf)
{
    static const struct {
        const char *type;
        Draft (*begin)(Translator *translator, Element *bsdf);
    } kinds[] = {
        {"diffuse", diffuse},
        {"conductor", conductor},
        {"roughconductor", conductor},
        {"dielectric", dielectric},
        {"roughdielectric", dielectric},
        {"thindielectric", dielectric},
        {"plastic", plastic},
        {"roughplastic", plastic},
        {"pplastic", plastic},
        {"phong", glossy},
        {"ward", glossy},
        {"difftrans", diffuse_transmitter},
        {"principled", principled},
        {"principledthin", principled},
        {"null", null_surface},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_type(bsdf, kinds[i].type)) {
            return kinds[i].begin(translator, bsdf);
        }
    }
    return as_diffuse(translator, bsdf);
}
