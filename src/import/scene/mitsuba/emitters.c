/* The emitters that belong to no shape. */
#include "src/import/scene/mitsuba/translator.h"

static void point(Translator *translator, Element *emitter)
{
    Affine to_world = placement_of(translator, emitter);
    double position[3] = {0};
    vector_parameter(translator->importer, emitter, "position", position);
    Draft light = draft_begin(translator->importer, NODE_POINT_LIGHT, emitter->span);
    draft_double3(light, PROP_POSITION, affine_times(&to_world, position, 1));
    draft_input(light, PROP_INTENSITY, constant_parameter(translator, emitter, "intensity", 1));
    importer_place(translator->importer, draft_finish(light));
}

static Draft begin_aimed(Translator *translator, Element *emitter, NodeType type)
{
    Affine to_world = placement_of(translator, emitter);
    Draft light = draft_begin(translator->importer, type, emitter->span);
    draft_double3(light, PROP_POSITION, affine_column(&to_world, ORIGIN));
    draft_double3(light, PROP_DIRECTION, affine_column(&to_world, AXIS_Z));
    return light;
}

static void spot(Translator *translator, Element *emitter)
{
    Importer *importer = translator->importer;
    double cutoff = number_parameter(importer, emitter, "cutoff_angle", 20);
    double beam = number_parameter(importer, emitter, "beam_width", 0.75 * cutoff);
    if (beam < cutoff) {
        importer_warn(importer, emitter->span, "a spot fades by a smooth step, and not linearly");
    }
    Draft light = begin_aimed(translator, emitter, NODE_SPOT_LIGHT);
    draft_number(light, PROP_ANGLE, cutoff);
    draft_number(light, PROP_BLEND, cutoff - beam);
    draft_input(light, PROP_INTENSITY, constant_parameter(translator, emitter, "intensity", 1));
    importer_place(importer, draft_finish(light));
}

/* Its `irradiance` is at a distance of 1, over pi. */
static void projector(Translator *translator, Element *emitter)
{
    Importer *importer = translator->importer;
    importer_warn(importer, emitter->span, "a projector becomes a round, even spot");
    Input irradiance = constant_parameter(translator, emitter, "irradiance", 1);
    double scale = M_PI * number_parameter(importer, emitter, "scale", 1);
    Draft light = begin_aimed(translator, emitter, NODE_SPOT_LIGHT);
    draft_number(light, PROP_ANGLE, number_parameter(importer, emitter, "fov", 34) / 2);
    draft_number(light, PROP_BLEND, 0);
    draft_input(light, PROP_INTENSITY, input_with(importer, OPERATION_MULTIPLY, irradiance, scale));
    importer_place(importer, draft_finish(light));
}

static void collimated(Translator *translator, Element *emitter)
{
    Draft laser = begin_aimed(translator, emitter, NODE_LASER);
    draft_input(laser, PROP_POWER, constant_parameter(translator, emitter, "power", 1));
    importer_place(translator->importer, draft_finish(laser));
}

static void directional(Translator *translator, Element *emitter)
{
    Affine to_world = placement_of(translator, emitter);
    double direction[3] = {0, 0, 1};
    vector_parameter(translator->importer, emitter, "direction", direction);
    Draft sun = draft_begin(translator->importer, NODE_SUN, emitter->span);
    draft_double3(sun, PROP_DIRECTION, affine_times(&to_world, direction, 0));
    draft_input(sun, PROP_IRRADIANCE, constant_parameter(translator, emitter, "irradiance", 1));
    importer_place(translator->importer, draft_finish(sun));
}

static void constant(Translator *translator, Element *emitter)
{
    Draft environment = draft_begin(translator->importer, NODE_ENVIRONMENT, emitter->span);
    draft_input(environment, PROP_COLOR, constant_parameter(translator, emitter, "radiance", 1));
    importer_place(translator->importer, draft_finish(environment));
    find_parameter(emitter, "to_world");
    translator->has_environment = true;
}

void place_turned(Translator *translator, const Node *light, const Affine *to_world, Span span)
{
    Double3 axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = double3_normalize(affine_column(to_world, i));
    }
    if (axes[AXIS_X].x != 1 || axes[AXIS_Y].y != 1 || axes[AXIS_Z].z != 1) {
        Affine turn = affine_of_axes(axes[AXIS_X], axes[AXIS_Y], axes[AXIS_Z], (Double3){0});
        Draft group = draft_begin(translator->importer, NODE_GROUP, span);
        draft_affine(group, &turn);
        draft_child(group, light);
        light = draft_finish(group);
    }
    importer_place(translator->importer, light);
}

/* The middle of Mitsuba's map is +Z, and that of ours -Z. */
static void environment_map(Translator *translator, Element *emitter)
{
    Importer *importer = translator->importer;
    Draft image = draft_begin(importer, NODE_IMAGE, emitter->span);
    const char *name = string_parameter(importer, emitter, "filename", NULL);
    draft_file(draft_at(image, parameter_span(emitter, "filename")), PROP_FILE, name);
    double gamma = number_parameter(importer, emitter, "gamma", 0);
    if (gamma != 0) {
        draft_string(image, PROP_ENCODING, gamma > 0 ? "linear" : "srgb");
    }
    Input texels = {.texture = draft_finish(image), .span = emitter->span};
    Draft environment = draft_begin(importer, NODE_ENVIRONMENT, emitter->span);
    draft_input(environment, PROP_COLOR,
                input_with(importer, OPERATION_POW, texels, gamma > 0 ? gamma : 1));
    draft_input_unless(environment, PROP_STRENGTH,
                       constant_input(number_parameter(importer, emitter, "scale", 1)), 1);
    draft_vector(environment, PROP_ROTATE, (double[]){0, 180, 0});
    Affine to_world = placement_of(translator, emitter);
    place_turned(translator, draft_finish(environment), &to_world, emitter->span);
    translator->has_environment = true;
}

void place_emitter(Translator *translator, Element *emitter)
{
    static const struct {
        const char *type;
        void (*place)(Translator *translator, Element *emitter);
    } kinds[] = {
        {"point", point},           {"spot", spot},          {"directional", directional},
        {"collimated", collimated}, {"constant", constant},  {"envmap", environment_map},
        {"sun", place_daylight},    {"sky", place_daylight}, {"sunsky", place_daylight},
        {"projector", projector},
    };
    /* An area emitter outside any shape is there to be referred to. */
    if (has_type(emitter, "area") || !open_plugin(translator, emitter)) {
        return;
    }
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !has_type(emitter, kinds[kind].type)) {
        kind++;
    }
    (kind < COUNT_OF(kinds) ? kinds[kind].place : leave_out)(translator, emitter);
    close_plugin(translator, emitter);
}
