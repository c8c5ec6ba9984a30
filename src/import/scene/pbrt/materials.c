/* The materials of both versions. Only "mix", "subsurface" and "hair" are in both, so a material's
 * type says how to read it. Each function here fills in a PbrtMaterial from its parameters. */
#include <assert.h>

#include "src/import/scene/pbrt/translator.h"
#include "src/import/spectra/spectra.h"

/* GGX's alpha, along u and along v. */
typedef struct {
    Operand u, v;
} Alphas;

static void set(PbrtMaterial *m, Property property, Operand value)
{
    assert(m->setting_count < MAX_MATERIAL_SETTINGS);
    m->settings[m->setting_count].property = property;
    m->settings[m->setting_count++].value = value;
    m->is_textured |= value.node && node_class(value.node) == CLASS_TEXTURE;
}

static void set_unless(PbrtMaterial *m, Property property, Operand value, double usual)
{
    if (!is_exactly(value, usual)) {
        set(m, property, value);
    }
}

static void approximate(const PbrtMaterial *m, const char *how)
{
    importer_warn(m->parameters.importer, m->parameters.span, "the material '%s' %s", m->kind, how);
}

static bool has(const Parameters *p, const char *name)
{
    return pbrt_find(p, name, ANY_TYPE) != NULL;
}

/* Roughness */

/* pbrt-v3 maps roughness to alpha by a polynomial in its logarithm. */
static Operand remap(const Parameters *p, Operand roughness, bool is_v3)
{
    static const double terms[] = {0.000640711, 0.0171201, 0.1734, 0.819955, 1.62142};
    if (!is_v3) {
        return APPLY(p, SQRT, roughness);
    }
    Operand x = APPLY(p, LOG, APPLY(p, MAX, roughness, grey(1e-3)));
    Operand sum = grey(terms[0]);
    for (size_t i = 1; i < COUNT_OF(terms); i++) {
        sum = APPLY(p, ADD, APPLY(p, MULTIPLY, sum, x), grey(terms[i]));
    }
    return sum;
}

static bool are_same(Operand a, Operand b)
{
    return a.node == b.node && a.rgb[0] == b.rgb[0];
}

static Alphas read_roughness(const Parameters *p, const char *prefix, double fallback)
{
    Operand both = pbrt_scalar(p, phrase("%sroughness", prefix).text, fallback);
    Phrase u = phrase("%suroughness", prefix);
    Phrase v = phrase("%svroughness", prefix);
    return (Alphas){has(p, u.text) ? pbrt_scalar(p, u.text, fallback) : both,
                    has(p, v.text) ? pbrt_scalar(p, v.text, fallback) : both};
}

static Alphas to_alphas(const Parameters *p, Alphas roughness, bool is_v3)
{
    if (!pbrt_bool(p, "remaproughness", true)) {
        return roughness;
    }
    Operand u = remap(p, roughness.u, is_v3);
    return (Alphas){u, are_same(roughness.u, roughness.v) ? u : remap(p, roughness.v, is_v3)};
}

static Alphas v3_alphas(const Parameters *p, double fallback)
{
    return to_alphas(p, read_roughness(p, "", fallback), true);
}

static Alphas v4_alphas(const Parameters *p, const char *prefix)
{
    return to_alphas(p, read_roughness(p, prefix, 0), false);
}

/* A surface of roughness 0 that transmits is smooth in pbrt-v3 too, in spite of the polynomial. */
static Alphas dielectric_alphas(const Parameters *p, bool is_v3)
{
    Alphas roughness = read_roughness(p, "", 0);
    bool is_smooth = is_exactly(roughness.u, 0) && is_exactly(roughness.v, 0);
    return to_alphas(p, roughness, is_v3 && !is_smooth);
}

static Operand roughness_of(const Parameters *p, Operand alpha)
{
    return APPLY(p, SQRT, alpha.node ? alpha : APPLY(p, MIN, alpha, grey(1)));
}

static void set_isotropic(PbrtMaterial *m, Property property, Alphas alphas)
{
    const Parameters *p = &m->parameters;
    if (!are_same(alphas.u, alphas.v)) {
        approximate(m, "loses its anisotropy");
        alphas.u = APPLY(p, SQRT, APPLY(p, MULTIPLY, alphas.u, alphas.v));
    }
    set(m, property, roughness_of(p, alphas.u));
}

static void set_anisotropic(PbrtMaterial *m, Alphas alphas)
{
    if (alphas.u.node || alphas.v.node || are_same(alphas.u, alphas.v)) {
        set_isotropic(m, PROP_ROUGHNESS, alphas);
        return;
    }
    double low = fmin(fmax(fmin(alphas.u.rgb[0], alphas.v.rgb[0]), 0), 1);
    double high = fmin(fmax(fmax(alphas.u.rgb[0], alphas.v.rgb[0]), 0), 1);
    set(m, PROP_ROUGHNESS, grey(sqrt(low)));
    set(m, PROP_ANISOTROPY, grey(low < 1 ? sqrt((high - low) / (1 - low)) : 0));
    set_unless(m, PROP_ANISOTROPY_ROTATION, grey(alphas.v.rgb[0] > alphas.u.rgb[0] ? 90 : 0), 0);
}

/* Parts that several materials have */

static void set_index(PbrtMaterial *m, double ior)
{
    double dispersion = 0;
    if (!pbrt_index(&m->parameters, "eta", &ior, &dispersion)) {
        pbrt_index(&m->parameters, "index", &ior, &dispersion);
    }
    pbrt_ignore(&m->parameters, "index");
    set(m, PROP_IOR, grey(ior));
    if (m->type == NODE_GLASS && !m->is_thin) {
        set_unless(m, PROP_DISPERSION, grey(dispersion), 0);
    }
}

/* Copper, unless the parameters say otherwise. */
static void read_conductor(const Parameters *p, const char *prefix, Operand *eta, Operand *k)
{
    *eta = *k = grey(0);
    named_metal("Cu", eta->rgb, k->rgb);
    Phrase eta_name = phrase("%seta", prefix);
    Phrase k_name = phrase("%sk", prefix);
    *eta = has(p, eta_name.text) ? pbrt_operand(p, eta_name.text, 1) : *eta;
    *k = has(p, k_name.text) ? pbrt_operand(p, k_name.text, 1) : *k;
}

/* What a conductor reflects head on, in a medium of that index. */
static Operand normal_reflectance(const Parameters *p, Operand eta, Operand k, double ior)
{
    Operand k_squared = APPLY(p, MULTIPLY, k, k);
    Operand below = APPLY(p, SUBTRACT, eta, grey(ior));
    Operand above = APPLY(p, ADD, eta, grey(ior));
    return APPLY(p, DIVIDE, APPLY(p, ADD, APPLY(p, MULTIPLY, below, below), k_squared),
                 APPLY(p, ADD, APPLY(p, MULTIPLY, above, above), k_squared));
}

static void set_conductor(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_METAL;
    Operand eta;
    Operand k;
    read_conductor(p, "", &eta, &k);
    if (has(p, "reflectance")) {
        set(m, PROP_COLOR, pbrt_operand(p, "reflectance", 1));
    } else if (eta.node || k.node) {
        approximate(m, "with a textured index follows Schlick's rule");
        set(m, PROP_COLOR, normal_reflectance(p, eta, k, 1));
    } else {
        set(m, PROP_ETA, eta);
        set(m, PROP_K, k);
    }
}

/* A dielectric's highlight, times a colour. */
static void set_highlight(PbrtMaterial *m, const Parameters *p, Operand tint)
{
    Operand strength = pbrt_max_component(p, tint);
    set_unless(m, PROP_SPECULAR, APPLY(p, MIN, strength, grey(1)), 1);
    if (!is_grey(tint)) {
        set(m, PROP_SPECULAR_COLOR, APPLY(p, DIVIDE, tint, strength));
    }
}

/* pbrt adds the two lobes, and `principled` blends them. */
static void set_diffuse_sides(PbrtMaterial *m, const Parameters *p, Operand front, Operand back)
{
    Operand back_weight = pbrt_max_component(p, back);
    Operand sum = APPLY(p, ADD, pbrt_max_component(p, front), back_weight);
    Operand share = APPLY(p, DIVIDE, back_weight, sum);
    Operand color = APPLY(p, DIVIDE, front, APPLY(p, SUBTRACT, grey(1), share));
    m->type = NODE_PRINCIPLED;
    set(m, PROP_COLOR, APPLY(p, MIN, color, grey(1)));
    set(m, PROP_DIFFUSE_TRANSMISSION, share);
    set(m, PROP_DIFFUSE_TRANSMISSION_COLOR, APPLY(p, MIN, APPLY(p, DIVIDE, back, share), grey(1)));
}

/* pbrt's coat has an extinction of 1. Diffuse light crosses it twice at each bounce, by a mean path
 * of twice its thickness; a metal's reflection stays near the normal. */
static Operand under_coat(const PbrtMaterial *m, const Parameters *p, Operand color)
{
    Operand albedo = pbrt_operand(p, "albedo", 0);
    if (!is_exactly(albedo, 0)) {
        approximate(m, "has a coat that does not scatter");
    }
    pbrt_ignore(p, "g maxdepth nsamples");
    Operand depth =
        APPLY(p, MULTIPLY, pbrt_scalar(p, "thickness", 0.01), APPLY(p, SUBTRACT, grey(1), albedo));
    double path_length = m->type == NODE_PLASTIC ? 4 : 2;
    return APPLY(p, MULTIPLY, color, APPLY(p, EXP, APPLY(p, MULTIPLY, depth, grey(-path_length))));
}

/* pbrt-v4 */

static void diffuse(PbrtMaterial *m, const Parameters *p)
{
    set(m, PROP_COLOR, pbrt_operand(p, "reflectance", 0.5));
}

static void coated_diffuse(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_PLASTIC;
    set(m, PROP_COLOR, under_coat(m, p, pbrt_operand(p, "reflectance", 0.5)));
    set_isotropic(m, PROP_ROUGHNESS, v4_alphas(p, ""));
    set_index(m, 1.5);
}

static void conductor(PbrtMaterial *m, const Parameters *p)
{
    set_conductor(m, p);
    set_anisotropic(m, v4_alphas(p, ""));
}

static void coated_conductor(PbrtMaterial *m, const Parameters *p)
{
    approximate(m, "becomes a metal under a clearcoat");
    double ior = 1.5;
    pbrt_index(p, "interface.eta", &ior, &(double){0});
    Operand eta;
    Operand k;
    read_conductor(p, "conductor.", &eta, &k);
    m->type = NODE_PRINCIPLED;
    Operand color = has(p, "reflectance") ? pbrt_operand(p, "reflectance", 1)
                                          : normal_reflectance(p, eta, k, ior);
    set(m, PROP_COLOR, under_coat(m, p, color));
    set(m, PROP_METALLIC, grey(1));
    set_anisotropic(m, v4_alphas(p, "conductor."));
    set(m, PROP_CLEARCOAT, grey(1));
    set_isotropic(m, PROP_CLEARCOAT_ROUGHNESS, v4_alphas(p, "interface."));
}

static void dielectric(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_GLASS;
    m->is_solid = true;
    set_index(m, 1.5);
    set_isotropic(m, PROP_ROUGHNESS, dielectric_alphas(p, false));
}

static void thin_dielectric(PbrtMaterial *m, const Parameters *p)
{
    (void)p;
    m->type = NODE_GLASS;
    m->is_thin = true;
    set_index(m, 1.5);
}

static void diffuse_transmission(PbrtMaterial *m, const Parameters *p)
{
    Operand scale = grey(pbrt_number(p, "scale", 1));
    set_diffuse_sides(m, p, APPLY(p, MULTIPLY, pbrt_operand(p, "reflectance", 0.25), scale),
                      APPLY(p, MULTIPLY, pbrt_operand(p, "transmittance", 0.25), scale));
    set(m, PROP_SPECULAR, grey(0));
}

static void interface(PbrtMaterial *m, const Parameters *p)
{
    (void)p;
    m->type = NODE_INVISIBLE;
    m->is_solid = true;
}

/* pbrt-v3 */

static void matte(PbrtMaterial *m, const Parameters *p)
{
    set(m, PROP_COLOR, pbrt_operand(p, "Kd", 0.5));
    if (!is_exactly(pbrt_scalar(p, "sigma", 0), 0)) {
        approximate(m, "is Lambertian, without its 'sigma'");
    }
}

static void plastic(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_PRINCIPLED;
    set(m, PROP_COLOR, pbrt_operand(p, "Kd", 0.25));
    set_highlight(m, p, pbrt_operand(p, "Ks", 0.25));
    set_anisotropic(m, v3_alphas(p, 0.1));
}

/* Ks is what the coat reflects head on, which is 4% at the index of 1.5. */
static void substrate(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_PRINCIPLED;
    set(m, PROP_COLOR, pbrt_operand(p, "Kd", 0.5));
    set_unless(m, PROP_SPECULAR_COLOR, APPLY(p, MULTIPLY, pbrt_operand(p, "Ks", 0.5), grey(25)), 1);
    set_anisotropic(m, v3_alphas(p, 0.1));
}

static void metal(PbrtMaterial *m, const Parameters *p)
{
    set_conductor(m, p);
    set_anisotropic(m, v3_alphas(p, 0.01));
}

static void mirror(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_METAL;
    set(m, PROP_COLOR, pbrt_operand(p, "Kr", 0.9));
}

static void glass(PbrtMaterial *m, const Parameters *p)
{
    m->type = NODE_GLASS;
    m->is_solid = true;
    set_unless(m, PROP_COLOR, pbrt_operand(p, "Kt", 1), 1);
    set_index(m, 1.5);
    set_isotropic(m, PROP_ROUGHNESS, dielectric_alphas(p, true));
    if (!is_exactly(pbrt_operand(p, "Kr", 1), 1)) {
        approximate(m, "reflects in full, without its 'Kr'");
    }
}

/* Beside a rough highlight, a sharp one becomes the clearcoat. */
static void uber(PbrtMaterial *m, const Parameters *p)
{
    Operand color = pbrt_operand(p, "Kd", 0.25);
    Operand glossy = pbrt_operand(p, "Ks", 0.25);
    Operand sharp = pbrt_operand(p, "Kr", 0);
    Operand clear = pbrt_operand(p, "Kt", 0);
    Alphas alphas = v3_alphas(p, 0.1);
    m->type = NODE_PRINCIPLED;
    m->is_solid = !is_exactly(clear, 0);
    if (m->is_solid) {
        approximate(m, "blends its 'Kt' with its 'Kd', and is smooth");
        Operand sum = APPLY(p, ADD, color, clear);
        set(m, PROP_TRANSMISSION, APPLY(p, DIVIDE, pbrt_mean(p, clear), pbrt_mean(p, sum)));
        color = APPLY(p, MIN, sum, grey(1));
    }
    set(m, PROP_COLOR, color);
    if (m->is_solid || is_exactly(glossy, 0)) {
        set_highlight(m, p, APPLY(p, MAX, sharp, glossy));
        set(m, PROP_ROUGHNESS, grey(0));
    } else {
        set_highlight(m, p, glossy);
        set_anisotropic(m, alphas);
        set_unless(m, PROP_CLEARCOAT, pbrt_mean(p, sharp), 0);
    }
    set_index(m, 1.5);
    m->opacity = pbrt_alpha(p, "opacity");
}

static void translucent(PbrtMaterial *m, const Parameters *p)
{
    Operand color = pbrt_operand(p, "Kd", 0.25);
    Operand glossy = pbrt_operand(p, "Ks", 0.25);
    Operand reflect = pbrt_operand(p, "reflect", 0.5);
    Operand transmit = pbrt_operand(p, "transmit", 0.5);
    set_diffuse_sides(m, p, APPLY(p, MULTIPLY, color, reflect),
                      APPLY(p, MULTIPLY, color, transmit));
    set_highlight(m, p, APPLY(p, MULTIPLY, glossy, reflect));
    set_anisotropic(m, v3_alphas(p, 0.1));
    if (!is_exactly(APPLY(p, MULTIPLY, glossy, transmit), 0)) {
        approximate(m, "transmits only diffusely");
    }
}

static void disney(PbrtMaterial *m, const Parameters *p)
{
    approximate(m, "becomes 'principled'");
    Operand color = pbrt_operand(p, "color", 0.5);
    Operand hue = APPLY(p, DIVIDE, color, pbrt_max_component(p, color));
    Operand transmission = pbrt_scalar(p, "spectrans", 0);
    Operand distance = pbrt_operand(p, "scatterdistance", 0);
    m->type = NODE_PRINCIPLED;
    m->is_thin = pbrt_bool(p, "thin", false);
    m->is_solid = !m->is_thin && !(is_exactly(transmission, 0) && is_exactly(distance, 0));
    set(m, PROP_COLOR, color);
    set(m, PROP_METALLIC, pbrt_scalar(p, "metallic", 0));
    set(m, PROP_ROUGHNESS, pbrt_scalar(p, "roughness", 0.5));
    set_index(m, 1.5);
    set_unless(m, PROP_TRANSMISSION, transmission, 0);
    set_unless(m, PROP_ANISOTROPY, APPLY(p, MULTIPLY, pbrt_scalar(p, "anisotropic", 0), grey(0.5)),
               0);
    Operand tint = pbrt_scalar(p, "speculartint", 0);
    if (!is_exactly(tint, 0)) {
        set(m, PROP_SPECULAR_COLOR, APPLY(p, LERP, grey(1), hue, tint));
    }
    /* Disney's sheen and clearcoat are about a quarter as strong as glTF's. */
    Operand sheen = APPLY(p, MULTIPLY, pbrt_scalar(p, "sheen", 0), grey(0.25));
    Operand sheen_color = APPLY(p, LERP, grey(1), hue, pbrt_scalar(p, "sheentint", 0.5));
    set_unless(m, PROP_SHEEN, APPLY(p, MULTIPLY, sheen, sheen_color), 0);
    Operand coat = APPLY(p, MULTIPLY, pbrt_scalar(p, "clearcoat", 0), grey(0.25));
    Operand coat_alpha =
        APPLY(p, LERP, grey(0.1), grey(0.001), pbrt_scalar(p, "clearcoatgloss", 1));
    if (!is_exactly(coat, 0)) {
        set(m, PROP_CLEARCOAT, coat);
        set(m, PROP_CLEARCOAT_ROUGHNESS, roughness_of(p, coat_alpha));
    }
    Operand through = APPLY(p, MULTIPLY, pbrt_scalar(p, "difftrans", 1), grey(0.5));
    if (m->is_thin) {
        set(m, PROP_DIFFUSE_TRANSMISSION, through);
        set(m, PROP_DIFFUSE_TRANSMISSION_COLOR, color);
    } else if (!is_exactly(distance, 0)) {
        set(m, PROP_SUBSURFACE, grey(1));
        set(m, PROP_SUBSURFACE_RADIUS, distance);
    }
    pbrt_ignore(p, "flatness");
}

/* Both versions */

/* What a thick slab reflects, by van de Hulst's approximation for isotropic scattering. */
static Operand slab_reflectance(const Parameters *p, Operand absorption, Operand extinction)
{
    Operand s = APPLY(p, SQRT, APPLY(p, DIVIDE, absorption, extinction));
    Operand top = APPLY(p, MULTIPLY, APPLY(p, SUBTRACT, grey(1), s),
                        APPLY(p, SUBTRACT, grey(1), APPLY(p, MULTIPLY, s, grey(0.139))));
    return APPLY(p, DIVIDE, top, APPLY(p, ADD, grey(1), APPLY(p, MULTIPLY, s, grey(1.17))));
}

static void subsurface(PbrtMaterial *m, const Parameters *p)
{
    approximate(m, "becomes the random walk of 'principled'");
    Operand scale = grey(pbrt_number(p, "scale", 1));
    double g = pbrt_number(p, "g", 0);
    m->type = NODE_PRINCIPLED;
    m->is_solid = true;
    bool has_kd = strcmp(m->kind, "kdsubsurface") == 0;
    if (has_kd || has(p, "reflectance")) {
        set(m, PROP_COLOR, pbrt_operand(p, has_kd ? "Kd" : "reflectance", 0.5));
        set(m, PROP_SUBSURFACE_RADIUS, APPLY(p, MULTIPLY, pbrt_operand(p, "mfp", 1), scale));
    } else {
        Operand absorption = {.rgb = {0.0011, 0.0024, 0.014}};
        Operand scattering = {.rgb = {2.55, 3.21, 3.77}};
        g = pbrt_measured_medium(p, "name", absorption.rgb, scattering.rgb) ? 0 : g;
        absorption = has(p, "sigma_a") ? pbrt_operand(p, "sigma_a", 0) : absorption;
        scattering = has(p, "sigma_s") ? pbrt_operand(p, "sigma_s", 0) : scattering;
        Operand extinction = APPLY(p, ADD, absorption, APPLY(p, MULTIPLY, scattering, grey(1 - g)));
        set(m, PROP_COLOR, slab_reflectance(p, absorption, extinction));
        set(m, PROP_SUBSURFACE_RADIUS,
            APPLY(p, DIVIDE, grey(1), APPLY(p, MULTIPLY, extinction, scale)));
    }
    set(m, PROP_SUBSURFACE, grey(1));
    set_index(m, 1.33);
    set_isotropic(m, PROP_ROUGHNESS, dielectric_alphas(p, p->translator->is_v3));
}

/* The colour of a head of hair, from Chiang et al., "A Practical and Controllable Hair and Fur
 * Model for Production Path Tracing", at an azimuthal roughness of 0.3. */
static Operand hair_color(const Parameters *p)
{
    if (has(p, "reflectance") || has(p, "color")) {
        return pbrt_operand(p, has(p, "color") ? "color" : "reflectance", 0.5);
    }
    const Operand brown = {.rgb = {0.419, 0.697, 1.37}};
    const Operand red = {.rgb = {0.187, 0.4, 1.05}};
    Operand eumelanin = pbrt_scalar(p, "eumelanin", has(p, "pheomelanin") ? 0 : 1.3);
    Operand absorption = APPLY(p, ADD, APPLY(p, MULTIPLY, eumelanin, brown),
                               APPLY(p, MULTIPLY, pbrt_scalar(p, "pheomelanin", 0), red));
    absorption = has(p, "sigma_a") ? pbrt_operand(p, "sigma_a", 0) : absorption;
    return APPLY(p, EXP, APPLY(p, MULTIPLY, APPLY(p, SQRT, absorption), grey(-5.89)));
}

static void hair(PbrtMaterial *m, const Parameters *p)
{
    approximate(m, "becomes a glossy surface of its colour");
    m->type = NODE_PRINCIPLED;
    set(m, PROP_COLOR, hair_color(p));
    set(m, PROP_ROUGHNESS, APPLY(p, SQRT, pbrt_scalar(p, "beta_m", 0.3)));
    set_index(m, 1.55);
    pbrt_ignore(p, "beta_n alpha");
}

static void measured(PbrtMaterial *m, const Parameters *p)
{
    approximate(m, "becomes grey plastic");
    m->type = NODE_PLASTIC;
    pbrt_ignore(p, "filename bsdffile");
}

/* The amount is the share of the second material in pbrt-v4, but of the first in pbrt-v3. */
static void mix(PbrtMaterial *m, const Parameters *p)
{
    const Parameter *list = pbrt_find(p, "materials", TYPE_BIT(STRING));
    const char *names[2] = {pbrt_string(p, "namedmaterial2", NULL),
                            pbrt_string(p, "namedmaterial1", NULL)};
    if (list && list->count == 2) {
        memcpy(names, list->strings, sizeof names);
    }
    if (!names[0] || !names[1]) {
        pbrt_complain(p, p->span, phrase("this mix does not name two materials"));
        return;
    }
    m->type = NODE_MIX;
    for (int i = 0; i < 2; i++) {
        const PbrtMaterial *part = pbrt_find_material(p, p->span, names[i]);
        set(m, i == 0 ? PROP_A : PROP_B, textured(part->node));
        m->is_solid |= part->is_solid;
        m->is_textured |= part->is_textured;
    }
    Operand amount = pbrt_operand(p, "amount", 0.5);
    if (!amount.node && !is_grey(amount)) {
        approximate(m, "takes the mean of a coloured 'amount'");
    }
    set(m, PROP_AMOUNT, pbrt_scalar(p, "amount", 0.5));
}

static void set_maps(PbrtMaterial *m, const Parameters *p)
{
    Operand height = pbrt_scalar(p, has(p, "bumpmap") ? "bumpmap" : "displacement", 0);
    if (*pbrt_string(p, "normalmap", "")) {
        Draft image = pbrt_begin_image(p, "normalmap");
        draft_string(image, PROP_ENCODING, "linear");
        set(m, PROP_NORMAL_MAP, textured(draft_finish(image)));
    } else if (height.node) {
        set(m, PROP_BUMP, height);
        set(m, PROP_BUMP_HEIGHT, grey(1));
    }
}

static const Node *make_node(const PbrtMaterial *m, Operand opacity)
{
    Draft draft = draft_begin(m->parameters.importer, m->type, m->parameters.span);
    for (size_t i = 0; i < m->setting_count; i++) {
        pbrt_set(draft, m->settings[i].property, m->settings[i].value);
    }
    if (m->is_thin) {
        draft_bool(draft, PROP_THIN, true);
    }
    if (!is_exactly(opacity, 1)) {
        pbrt_set(draft, PROP_OPACITY, opacity);
    }
    if (!m->name) {
        return draft_finish(draft);
    }
    draft_string(draft, PROP_NAME, m->name);
    const Node *node = draft_finish(draft);
    importer_name(draft.importer, node, m->name);
    return node;
}

static const struct {
    const char *kinds;
    void (*read)(PbrtMaterial *, const Parameters *);
} readers[] = {
    {"diffuse", diffuse},
    {"coateddiffuse", coated_diffuse},
    {"conductor", conductor},
    {"coatedconductor", coated_conductor},
    {"dielectric", dielectric},
    {"thindielectric", thin_dielectric},
    {"diffusetransmission", diffuse_transmission},
    {"interface none", interface},
    {"matte", matte},
    {"plastic", plastic},
    {"substrate", substrate},
    {"metal", metal},
    {"mirror", mirror},
    {"glass", glass},
    {"uber", uber},
    {"translucent", translucent},
    {"disney", disney},
    {"subsurface kdsubsurface", subsurface},
    {"hair", hair},
    {"measured fourier", measured},
    {"mix", mix},
};

const PbrtMaterial *pbrt_make_material(const Parameters *parameters, const char *kind,
                                       const char *name)
{
    PbrtMaterial *m = arena_allocate(&parameters->translator->arena, sizeof *m);
    m->parameters = *parameters;
    m->kind = *kind ? kind : "none";
    m->name = name;
    m->type = NODE_DIFFUSE;
    m->opacity = grey(1);
    size_t row = 0;
    while (row < COUNT_OF(readers) && !pbrt_is_among(m->kind, readers[row].kinds)) {
        row++;
    }
    set_maps(m, parameters);
    if (row < COUNT_OF(readers)) {
        readers[row].read(m, parameters);
        pbrt_warn_unused(parameters, m->kind);
    } else {
        approximate(m, "is unknown, and becomes diffuse");
        set(m, PROP_COLOR,
            pbrt_operand(parameters, has(parameters, "Kd") ? "Kd" : "reflectance", 0.5));
    }
    m->is_textured |= m->opacity.node != NULL;
    m->node = make_node(m, m->opacity);
    return m;
}

const PbrtMaterial *pbrt_default_material(const Parameters *at)
{
    static const Directive bare = {.keyword = KEYWORD_MATERIAL};
    Translator *translator = at->translator;
    if (!translator->default_material) {
        Parameters none = {translator, at->importer, &bare, .span = at->span};
        translator->default_material =
            pbrt_make_material(&none, translator->is_v3 ? "matte" : "diffuse", NULL);
    }
    return translator->default_material;
}

const PbrtMaterial *pbrt_find_material(const Parameters *at, Span span, const char *name)
{
    const PbrtMaterial *material = pbrt_look_up(at->translator, NAMES_MATERIAL, name);
    if (!material) {
        pbrt_complain(at, span, phrase("the material '%s' is not defined", name));
    }
    return material ? material : pbrt_default_material(at);
}

const Node *pbrt_material_node(const Parameters *at, const PbrtMaterial *material, Operand alpha)
{
    if (is_exactly(alpha, 1)) {
        return material->node;
    }
    Translator *translator = at->translator;
    const struct {
        const PbrtMaterial *material;
        Operand alpha;
    } key = {material, alpha};
    uint32_t index = (uint32_t)translator->cut_outs.count;
    if (!map_find(&translator->cut_out_names, &key, sizeof key, &index)) {
        const Node *node = make_node(material, APPLY(at, MULTIPLY, material->opacity, alpha));
        map_put(&translator->cut_out_names, &key, sizeof key, index);
        array_push(&translator->cut_outs, node);
    }
    return translator->cut_outs.items[index];
}
