/* The BSDFs that wrap or blend others. A wrapper adds its map to the open draft of what it wraps.
 */
#include "src/import/scene/mitsuba/translator.h"

typedef struct {
    Draft draft;
    Input opacity; /* masks within masks multiply, so it is set last */
} Material;

static Material begin_material(Translator *translator, Element *bsdf);

static Material opaque(Draft draft)
{
    return (Material){draft, constant_input(1)};
}

static Element *required_plugin(Translator *translator, Element *bsdf, const char *tag)
{
    Element *plugin = next_plugin(bsdf, tag);
    if (!plugin) {
        importer_error(translator->importer, bsdf->span, "the bsdf '%s' lacks a <%s> inside it",
                       bsdf->type, tag);
    }
    return plugin;
}

static Material begin_nested(Translator *translator, Element *wrapper)
{
    Element *nested = required_plugin(translator, wrapper, "bsdf");
    if (!nested || !open_plugin(translator, nested)) {
        return opaque((Draft){.importer = translator->importer});
    }
    Material material = begin_material(translator, nested);
    close_plugin(translator, nested);
    return material;
}

static const Node *finish_nested(Translator *translator, Element *wrapper)
{
    Element *nested = required_plugin(translator, wrapper, "bsdf");
    return nested ? material_of(translator, nested) : NULL;
}

static Material two_sided(Translator *translator, Element *bsdf)
{
    Material front = begin_nested(translator, bsdf);
    if (next_plugin(bsdf, "bsdf")) {
        importer_warn(translator->importer, bsdf->span,
                      "a 'twosided' of two BSDFs has the first on both sides");
    }
    return front;
}

static Material mask(Translator *translator, Element *bsdf)
{
    Material material = begin_nested(translator, bsdf);
    material.opacity =
        input_apply(translator->importer, OPERATION_MULTIPLY,
                    scalar_parameter(translator, bsdf, "opacity", 0.5), material.opacity);
    return material;
}

/* Of unpolarized light, a polarizer passes half and a retarder all. */
static Material filter(Translator *translator, Element *bsdf)
{
    Importer *importer = translator->importer;
    importer_warn(importer, bsdf->span, "the bsdf '%s' only dims the light", bsdf->type);
    Input passing = input_with(importer, OPERATION_MULTIPLY,
                               scalar_parameter(translator, bsdf, "transmittance", 1),
                               has_type(bsdf, "retarder") ? 1 : 0.5);
    ignore_parameters(bsdf);
    return (Material){begin_diffuse(translator, constant_input(0), bsdf->span),
                      input_apply(importer, OPERATION_SUBTRACT, constant_input(1), passing)};
}

static Material bump_map(Translator *translator, Element *bsdf)
{
    Material material = begin_nested(translator, bsdf);
    Element *texture = required_plugin(translator, bsdf, "texture");
    if (texture) {
        draft_node(material.draft, PROP_BUMP, scalar_of(translator, texture).texture);
        draft_number(material.draft, PROP_BUMP_HEIGHT,
                     number_parameter(translator->importer, bsdf, "scale", 1));
    }
    return material;
}

static Material normal_map(Translator *translator, Element *bsdf)
{
    Material material = begin_nested(translator, bsdf);
    Element *texture = required_plugin(translator, bsdf, "texture");
    if (texture) {
        draft_node(material.draft, PROP_NORMAL_MAP, color_of(translator, texture).texture);
    }
    return material;
}

static Material blend(Translator *translator, Element *bsdf)
{
    const Node *a = finish_nested(translator, bsdf);
    const Node *b = finish_nested(translator, bsdf);
    /* Mitsuba 0.6 takes a texture of any name for the weight. */
    Element *weight = find_parameter(bsdf, "weight");
    weight = weight ? weight : next_plugin(bsdf, "texture");
    Input amount = weight ? scalar_of(translator, weight) : constant_input(0.5);
    return opaque(begin_mix(translator, a, b, amount, bsdf->span));
}

/* Weights that add up to less than 1 leave the rest black, and larger ones are scaled down. */
static Material mixture(Translator *translator, Element *bsdf)
{
    enum { MAX_PARTS = 64 };
    Importer *importer = translator->importer;
    string_parameter(importer, bsdf, "weights", NULL);
    const Element *list = find_parameter(bsdf, "weights");
    Numbers weights = list ? attribute_numbers(importer, list, "value") : (Numbers){0};
    if (weights.count > MAX_PARTS) {
        importer_error(importer, bsdf->span, "a mixture is past the limit of %d parts", MAX_PARTS);
    }
    double rest = 1;
    for (size_t i = 0; i < weights.count; i++) {
        rest -= weights.items[i];
    }
    bool is_whole = rest < 1e-6 && weights.count > 1;
    double total = is_whole ? weights.items[0] : fmax(rest, 0);
    const Node *sum = is_whole ? finish_nested(translator, bsdf) : NULL;
    Draft mix = is_whole ? (Draft){.importer = importer}
                         : begin_diffuse(translator, constant_input(0), bsdf->span);
    for (size_t i = is_whole; i < weights.count && !importer_failed(importer); i++) {
        sum = mix.node ? draft_finish(mix) : sum;
        total += weights.items[i];
        Input amount = constant_input(total > 0 ? weights.items[i] / total : 0);
        mix = begin_mix(translator, sum, finish_nested(translator, bsdf), amount, bsdf->span);
    }
    array_free(&weights);
    return opaque(mix);
}

static Material coating(Translator *translator, Element *bsdf)
{
    Element *base = next_plugin(bsdf, "bsdf");
    if (!base) {
        return begin_nested(translator, bsdf);
    }
    if (is_among(base->type, WORDS("diffuse", "roughdiffuse", "conductor", "roughconductor")) &&
        open_plugin(translator, base)) {
        Draft coated = begin_coated_surface(translator, bsdf, base);
        close_plugin(translator, base);
        return opaque(coated);
    }
    importer_warn(translator->importer, bsdf->span, "a coating over the bsdf '%s' is left out",
                  base->type);
    FOR_EACH_CHILD(child, bsdf)
    {
        child->is_read = child->target != base;
    }
    return begin_nested(translator, bsdf);
}

static Material begin_material(Translator *translator, Element *bsdf)
{
    static const struct {
        const char *type;
        Material (*begin)(Translator *translator, Element *bsdf);
    } wrappers[] = {
        {"twosided", two_sided},   {"mask", mask},
        {"bumpmap", bump_map},     {"bump", bump_map},
        {"normalmap", normal_map}, {"blendbsdf", blend},
        {"mixturebsdf", mixture},  {"coating", coating},
        {"roughcoating", coating}, {"polarizer", filter},
        {"retarder", filter},      {"circular", filter},
    };
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (has_type(bsdf, wrappers[i].type)) {
            return wrappers[i].begin(translator, bsdf);
        }
    }
    return opaque(begin_surface(translator, bsdf));
}

static Translated translate_bsdf(Translator *translator, Element *bsdf)
{
    Material material = begin_material(translator, bsdf);
    const char *id = element_attribute(bsdf, "id");
    draft_input_unless(material.draft, PROP_OPACITY, material.opacity, 1);
    if (id) {
        draft_string(material.draft, PROP_NAME, id);
    }
    return (Translated){.node = draft_finish(material.draft)};
}

const Node *material_of(Translator *translator, Element *bsdf)
{
    return translate_once(translator, bsdf, translate_bsdf).node;
}
