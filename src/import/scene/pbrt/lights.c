#include "src/import/scene/pbrt/translator.h"

/* The scale is a number in pbrt-v4, and a colour in pbrt-v3. */
Operand pbrt_light_color(const Parameters *parameters, const char *name)
{
    Operand color = grey(1);
    Operand scale = grey(1);
    pbrt_radiance(parameters, name, color.rgb);
    pbrt_color(parameters, "scale", scale.rgb);
    scale = APPLY(parameters, MULTIPLY, scale, triple(parameters->translator->gain));
    return APPLY(parameters, MULTIPLY, color, scale);
}

/* A `power` is spread over the solid angle. */
static void set_intensity(Draft light, const Parameters *parameters, double solid_angle)
{
    double power = pbrt_number(parameters, "power", 0);
    Operand color = pbrt_light_color(parameters, "I");
    pbrt_set(light, PROP_INTENSITY,
             APPLY(parameters, MULTIPLY, color, grey(power > 0 ? power / solid_angle : 1)));
}

static Draft begin_positioned(const Parameters *parameters, NodeType type, const Affine *to_scene)
{
    Draft light = draft_begin(parameters->importer, type, parameters->span);
    double position[3];
    pbrt_transform(to_scene, pbrt_numbers(parameters, "from", 3, PBRT_ORIGIN), 1, position);
    draft_vector(light, PROP_POSITION, position);
    return light;
}

static void set_direction(Draft light, const Parameters *parameters, const Affine *to_scene)
{
    double direction[3];
    pbrt_subtract(pbrt_numbers(parameters, "to", 3, PBRT_Z),
                  pbrt_numbers(parameters, "from", 3, PBRT_ORIGIN), direction);
    pbrt_transform(to_scene, direction, 0, direction);
    if (!pbrt_normalize(direction)) {
        importer_error(light.importer, light.span, "this light has no direction");
    }
    draft_vector(light, PROP_DIRECTION, direction);
}

static Draft point_light(const Parameters *parameters, const Affine *to_scene)
{
    Draft light = begin_positioned(parameters, NODE_POINT_LIGHT, to_scene);
    set_intensity(light, parameters, 4 * M_PI);
    return light;
}

/* `edge` and `blend` are in degrees. */
static Draft spot_light(const Parameters *parameters, const Affine *to_scene, double edge,
                        double blend)
{
    double start = fmax(edge - fmax(blend, 0), 0);
    double cos_start = cos(start * RADIANS_PER_DEGREE);
    double cos_edge = cos(edge * RADIANS_PER_DEGREE);
    /* pbrt-v3 fades by a fourth power, which passes as much as a smooth step 0.4 times as wide. */
    if (parameters->translator->is_v3 && start < edge) {
        cos_edge = cos_start - 0.4 * (cos_start - cos_edge);
        edge = acos(cos_edge) / RADIANS_PER_DEGREE;
    }
    Draft light = begin_positioned(parameters, NODE_SPOT_LIGHT, to_scene);
    set_direction(light, parameters, to_scene);
    draft_number(light, PROP_ANGLE, edge);
    draft_number(light, PROP_BLEND, fmax(edge - start, 0));
    set_intensity(light, parameters, M_PI * (2 - cos_start - cos_edge));
    return light;
}

static Draft distant_light(const Parameters *parameters, const Affine *to_scene)
{
    Draft light = draft_begin(parameters->importer, NODE_SUN, parameters->span);
    set_direction(light, parameters, to_scene);
    double illuminance = pbrt_number(parameters, "illuminance", 0);
    Operand color = pbrt_light_color(parameters, "L");
    pbrt_set(light, PROP_IRRADIANCE,
             APPLY(parameters, MULTIPLY, color, grey(illuminance > 0 ? illuminance : 1)));
    return light;
}

void pbrt_add_light(const Parameters *parameters)
{
    Importer *importer = parameters->importer;
    const char *type = parameters->directive->words[0];
    Affine to_scene = pbrt_to_scene(parameters);
    if (pbrt_is_among(type, "goniometric projection")) {
        importer_warn(importer, parameters->span, "the light '%s' shines without its image", type);
        pbrt_ignore(parameters, "filename mapname");
    }
    if (pbrt_is_among(type, "point goniometric")) {
        importer_place(importer, draft_finish(point_light(parameters, &to_scene)));
    } else if (strcmp(type, "spot") == 0) {
        double edge = pbrt_number(parameters, "coneangle", 30);
        double blend = pbrt_number(parameters, "conedeltaangle", 5);
        importer_place(importer, draft_finish(spot_light(parameters, &to_scene, edge, blend)));
    } else if (strcmp(type, "projection") == 0) {
        double fov = pbrt_number(parameters, "fov", parameters->translator->is_v3 ? 45 : 90);
        importer_place(importer, draft_finish(spot_light(parameters, &to_scene, fov / 2, 0)));
    } else if (strcmp(type, "distant") == 0) {
        importer_place(importer, draft_finish(distant_light(parameters, &to_scene)));
    } else if (pbrt_is_among(type, "infinite exinfinite")) {
        pbrt_add_environment(parameters);
    } else {
        importer_warn(importer, parameters->span, "the light '%s' is left out", type);
        return;
    }
    pbrt_ignore(parameters, "samples nsamples");
    pbrt_warn_unused(parameters, type);
}

const PbrtAreaLight *pbrt_make_area_light(const Parameters *parameters)
{
    const char *type = parameters->directive->words[0];
    if (!*type) {
        return NULL;
    }
    if (!pbrt_is_among(type, "diffuse area")) {
        importer_warn(parameters->importer, parameters->span, "the area light '%s' becomes diffuse",
                      type);
    }
    PbrtAreaLight *light = arena_allocate(&parameters->translator->arena, sizeof *light);
    light->radiance = pbrt_light_color(parameters, "L");
    light->power = pbrt_number(parameters, "power", 0);
    light->is_two_sided = pbrt_bool(parameters, "twosided", false);
    if (*pbrt_string(parameters, "filename", "")) {
        Draft image = pbrt_begin_image(parameters, "filename");
        draft_string(image, PROP_WRAP, "clamp");
        light->radiance =
            APPLY(parameters, MULTIPLY, textured(draft_finish(image)), light->radiance);
        if (light->power > 0) {
            importer_warn(parameters->importer, parameters->span,
                          "an area light's 'power' takes its image to be white");
        }
    }
    pbrt_ignore(parameters, "samples nsamples");
    pbrt_warn_unused(parameters, type);
    return light;
}
