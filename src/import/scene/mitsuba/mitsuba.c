#include "src/import/scene/mitsuba/mitsuba.h"

#include "src/import/scene/mitsuba/translator.h"

/* For paths without a limit. Russian roulette ends nearly all of them far sooner. */
enum { MANY_BOUNCES = 256 };

static void draft_integrator(Translator *translator, Element *integrator, Draft path)
{
    Importer *importer = translator->importer;
    if (!open_plugin(translator, integrator)) {
        return;
    }
    Element *nested = next_plugin(integrator, "integrator");
    if (nested) {
        importer_warn(importer, integrator->span, "the integrator '%s' becomes the one inside it",
                      integrator->type);
        draft_integrator(translator, nested, path);
        ignore_parameters(integrator);
        close_plugin(translator, integrator);
        return;
    }
    /* Mitsuba counts a path's segments. */
    double depth = number_parameter(importer, integrator, "max_depth",
                                    has_type(integrator, "direct") ? 2 : -1);
    draft_number(draft_at(path, parameter_span(integrator, "max_depth")), PROP_BOUNCES,
                 depth < 0 ? MANY_BOUNCES : depth - 1);
    translator->hides_emitters = bool_parameter(importer, integrator, "hide_emitters", false);
    translator->ignores_media = is_among(integrator->type, WORDS("path", "direct", "prb"));
    if (!translator->ignores_media &&
        !is_among(integrator->type,
                  WORDS("volpath", "volpath_simple", "volpathmis", "prbvolpath"))) {
        importer_warn(importer, integrator->span, "the integrator '%s' becomes 'path'",
                      integrator->type);
        ignore_parameters(integrator);
    }
    close_plugin(translator, integrator);
}

static void place_integrator(Translator *translator, Element *integrator)
{
    Draft path = draft_begin(translator->importer, NODE_PATH, integrator->span);
    draft_integrator(translator, integrator, path);
    importer_place(translator->importer, draft_finish(path));
}

static Element *first_sensor(Translator *translator)
{
    Element *sensor = next_plugin(translator->tree.scene, "sensor");
    Element *inner = sensor && has_type(sensor, "batch") ? next_plugin(sensor, "sensor") : NULL;
    if (inner) {
        importer_warn(translator->importer, sensor->span, "a 'batch' becomes its first sensor");
    }
    return inner ? inner : sensor;
}

/* Plugins of the other classes wait until something refers to them. */
static void place_member(Translator *translator, Element *element)
{
    Importer *importer = translator->importer;
    if (has_tag(element, "shape")) {
        importer_place(importer, shape_of(translator, element, &translator->to_world));
    } else if (has_tag(element, "emitter")) {
        place_emitter(translator, element);
    } else if (is_among(element->tag, WORDS("sensor", "integrator"))) {
        importer_warn(importer, element->span, "any %s but the first is left out", element->tag);
    } else if (!is_among(element->tag, WORDS("bsdf", "texture", "spectrum", "medium", "phase",
                                             "volume", "subsurface", "film", "sampler", "rfilter",
                                             "ref", "integer", "float", "boolean"))) {
        importer_warn(importer, element->span, "the element <%s> is left out", element->tag);
    }
}

/* A medium that is only ever an exterior has no boundary that we could give it. */
static void warn_of_unplaced_media(Translator *translator)
{
    const Tree *tree = &translator->tree;
    for (size_t i = 0; !translator->ignores_media && i < tree->elements.count; i++) {
        const Element *element = tree->elements.items[i];
        if (strcmp(element->name, "exterior") == 0 && !element->target->is_translated) {
            importer_warn(translator->importer, element->span,
                          "a medium that is neither the sensor's nor an 'interior' is left out");
        }
    }
}

static void translate_scene(Translator *translator)
{
    Element *scene = translator->tree.scene;
    Element *integrator = next_plugin(scene, "integrator");
    Element *sensor = first_sensor(translator);
    if (integrator) {
        place_integrator(translator, integrator);
    }
    if (sensor && sensor_mirrors(translator, sensor)) {
        translator->to_world.m[0][0] = -1;
    }
    list_solid_indices(translator);
    FOR_EACH_CHILD(child, scene)
    {
        if (!child->is_read && !importer_failed(translator->importer)) {
            place_member(translator, child);
        }
    }
    if (sensor) {
        place_sensor(translator, sensor);
    }
    warn_of_unplaced_media(translator);
}

void mitsuba_import(Importer *importer, const Source *source)
{
    Translator translator = {.importer = importer, .to_world = AFFINE_IDENTITY};
    if (tree_read(&translator.tree, importer, source)) {
        translate_scene(&translator);
    }
    map_free(&translator.solid_indices);
    tree_free(&translator.tree);
}
