/* A sensor, with its film and its sampler. */
#include "src/import/scene/mitsuba/translator.h"

/* In pixels. The image is the crop of the whole. */
typedef struct {
    double whole[2];
    double crop[2];
    double offset[2];
} Window;

bool sensor_mirrors(Translator *translator, Element *sensor)
{
    Affine to_world = transform_parameter(translator->importer, sensor, "to_world");
    return affine_determinant(&to_world) < 0;
}

static void draft_sampler(Translator *translator, Element *sampler, Draft film)
{
    Importer *importer = translator->importer;
    draft_number(film, PROP_SAMPLES, 4);
    if (!sampler || !open_plugin(translator, sampler)) {
        return;
    }
    double count = number_parameter(importer, sampler, "sample_count", 4);
    draft_value(draft_at(film, parameter_span(sampler, "sample_count")), PROP_SAMPLES,
                number_value(count));
    draft_input_unless(film, PROP_SEED,
                       constant_input(number_parameter(importer, sampler, "seed", 0)), 0);
    if (!is_among(sampler->type, WORDS("independent", "stratified", "multijitter", "orthogonal",
                                       "ldsampler", "halton", "hammersley", "sobol"))) {
        importer_warn(importer, sampler->span, "the sampler '%s' becomes that of 'path'",
                      sampler->type);
        ignore_parameters(sampler);
    }
    close_plugin(translator, sampler);
}

static void draft_filter(Translator *translator, Element *filter, Draft film)
{
    if (!filter || !open_plugin(translator, filter)) {
        return;
    }
    if (has_type(filter, "box")) {
        draft_string(film, PROP_FILTER, "box");
    } else if (!has_type(filter, "gaussian") ||
               number_parameter(film.importer, filter, "stddev", 0.5) != 0.5) {
        importer_warn(film.importer, filter->span,
                      "the filter '%s' becomes a Gaussian of half a pixel", filter->type);
        ignore_parameters(filter);
    }
    close_plugin(translator, filter);
}

static double pixels_parameter(Importer *importer, Element *film, const char *name, double fallback)
{
    double pixels = number_parameter(importer, film, name, fallback);
    if (pixels < 1 || pixels != floor(pixels)) {
        importer_error(importer, parameter_span(film, name), "'%s' must be a whole number above 0",
                       name);
    }
    return pixels;
}

static Window window_of(Importer *importer, Element *film)
{
    Window window;
    window.whole[0] = pixels_parameter(importer, film, "width", 768);
    window.whole[1] = pixels_parameter(importer, film, "height", 576);
    window.crop[0] = pixels_parameter(importer, film, "crop_width", window.whole[0]);
    window.crop[1] = pixels_parameter(importer, film, "crop_height", window.whole[1]);
    window.offset[0] = number_parameter(importer, film, "crop_offset_x", 0);
    window.offset[1] = number_parameter(importer, film, "crop_offset_y", 0);
    return window;
}

static void draft_encoding(Translator *translator, Element *element, Draft film)
{
    Importer *importer = translator->importer;
    const char *format = string_parameter(importer, element, "pixel_format", "rgb");
    if (!is_among(format, WORDS("rgb", "rgba"))) {
        importer_warn(importer, parameter_span(element, "pixel_format"),
                      "the pixel format '%s' becomes RGB", format);
    }
    if (is_among(format, WORDS("rgba")) && !translator->has_environment) {
        draft_bool(film, PROP_TRANSPARENT, true);
    }
    if (is_among(string_parameter(importer, element, "component_format", ""), WORDS("float32"))) {
        draft_string(film, PROP_PRECISION, "float");
    }
    if (!has_type(element, "ldrfilm")) {
        return;
    }
    draft_input_unless(film, PROP_EXPOSURE,
                       constant_input(number_parameter(importer, element, "exposure", 0)), 0);
    if (!is_among(string_parameter(importer, element, "tonemap_method", "gamma"), WORDS("gamma"))) {
        importer_warn(importer, parameter_span(element, "tonemap_method"),
                      "tone mapping is left out");
    }
    double gamma = number_parameter(importer, element, "gamma", -1);
    if (gamma != -1 && fabs(gamma - 2.2) > 0.01) {
        importer_warn(importer, parameter_span(element, "gamma"),
                      "a film's 'gamma' becomes sRGB's");
    }
    find_parameter(element, "key");
    find_parameter(element, "burn");
}

static Window place_film(Translator *translator, Element *sensor)
{
    Importer *importer = translator->importer;
    Element *element = next_plugin(sensor, "film");
    Draft film = draft_begin(importer, NODE_FILM, element ? element->span : sensor->span);
    Window window = {{768, 576}, {768, 576}, {0, 0}};
    if (element && open_plugin(translator, element)) {
        if (!is_among(element->type, WORDS("hdrfilm", "tiledhdrfilm", "ldrfilm"))) {
            importer_warn(importer, element->span, "the film '%s' becomes 'hdrfilm'",
                          element->type);
        }
        window = window_of(importer, element);
        draft_encoding(translator, element, film);
        draft_filter(translator, next_plugin(element, "rfilter"), film);
        close_plugin(translator, element);
    }
    draft_value(film, PROP_SIZE,
                (Value){.kind = VALUE_FLOAT64_ARRAY, .count = 2, .numbers = window.crop});
    draft_sampler(translator, next_plugin(sensor, "sampler"), film);
    if (translator->hides_emitters) {
        draft_bool(film, PROP_TRANSPARENT, true);
    }
    importer_place(importer, draft_finish(film));
    return window;
}

/* In pixels. A `focal_length` is for a film of 36 by 24 mm. */
static double focal_length_of(Importer *importer, Element *sensor, const Window *window)
{
    double width = window->whole[0];
    double height = window->whole[1];
    const double spans[] = {width, height, hypot(width, height), fmin(width, height),
                            fmax(width, height)};
    int axis = choice_parameter(importer, sensor, "fov_axis",
                                WORDS("x", "y", "diagonal", "smaller", "larger"), 0);
    if (!find_parameter(sensor, "fov")) {
        const Element *given = find_parameter(sensor, "focal_length");
        double millimetres = given ? attribute_number(importer, given, "value", "mm") : 50;
        return hypot(width, height) * millimetres / hypot(36, 24);
    }
    double fov = number_parameter(importer, sensor, "fov", 0);
    if (fov <= 0 || fov >= 180) {
        importer_error(importer, parameter_span(sensor, "fov"), "'fov' must be between 0 and 180");
    }
    return spans[axis] / 2 / tan(fov * M_PI / 360);
}

static void draft_perspective(Draft camera, Element *sensor, const Window *window)
{
    static const char *const shifts[] = {"principal_point_offset_x", "principal_point_offset_y"};
    double focal_length = focal_length_of(camera.importer, sensor, window);
    double intrinsics[4] = {focal_length, focal_length};
    for (int i = 0; i < 2; i++) {
        double shift = number_parameter(camera.importer, sensor, shifts[i], 0);
        intrinsics[2 + i] = (0.5 - shift) * window->whole[i] - window->offset[i];
    }
    if (2 * intrinsics[2] == window->crop[0] && 2 * intrinsics[3] == window->crop[1]) {
        draft_number(camera, PROP_FOV, atan(window->crop[1] / 2 / focal_length) * 360 / M_PI);
    } else {
        draft_numbers(camera, PROP_INTRINSICS, intrinsics, 4);
    }
    if (has_type(sensor, "perspective_rdist") && find_parameter(sensor, "kc")) {
        Numbers terms = attribute_numbers(camera.importer, find_parameter(sensor, "kc"), "value");
        double distortion[4] = {0};
        for (size_t i = 0; i < terms.count && i < 2; i++) {
            distortion[i] = terms.items[i];
        }
        array_free(&terms);
        draft_numbers(camera, PROP_DISTORTION, distortion, 4);
    }
}

/* The whole film spans -1 to 1 along the sensor's X. A crop moves the camera. */
static void draft_orthographic(Draft camera, Affine *to_world, const Window *window)
{
    double pixel = 2 / window->whole[0];
    double width = double3_length(affine_column(to_world, AXIS_X));
    double height = double3_length(affine_column(to_world, AXIS_Y));
    if (fabs(width - height) > 1e-3 * height) {
        importer_warn(camera.importer, camera.span,
                      "an orthographic sensor's pixels become square");
    }
    Affine shift = AFFINE_IDENTITY;
    for (int i = 0; i < 2; i++) {
        shift.m[i][ORIGIN] = pixel * ((window->whole[i] - window->crop[i]) / 2 - window->offset[i]);
    }
    *to_world = affine_compose(to_world, &shift);
    draft_string(camera, PROP_PROJECTION, "orthographic");
    draft_number(camera, PROP_HEIGHT, height * pixel * window->crop[1]);
}

static void draft_depths(Draft camera, Element *sensor, double unit)
{
    Importer *importer = camera.importer;
    double far = number_parameter(importer, sensor, "far_clip", 1e4);
    double focus = number_parameter(importer, sensor, "focus_distance", far);
    double aperture = number_parameter(importer, sensor, "aperture_radius", 0);
    double near = number_parameter(importer, sensor, "near_clip", 0);
    if (far < 1e4) {
        importer_warn(importer, parameter_span(sensor, "far_clip"),
                      "what lies beyond 'far_clip' is seen too");
    }
    draft_input_unless(camera, PROP_NEAR, constant_input(unit * near), 0);
    if (aperture > 0 && is_among(sensor->type, WORDS("thinlens", "telecentric"))) {
        draft_number(camera, PROP_APERTURE, aperture);
        draft_number(draft_at(camera, parameter_span(sensor, "focus_distance")), PROP_FOCUS,
                     unit * focus);
    }
}

/* A camera finds for itself that it stands in a shape. Its own medium has no end. */
static void draft_medium(Translator *translator, Element *sensor, Draft camera)
{
    Element *medium = next_plugin(sensor, "medium");
    if (medium && !medium->fills_a_shape) {
        draft_node(camera, PROP_MEDIUM, medium_of(translator, medium));
    }
}

void place_sensor(Translator *translator, Element *sensor)
{
    Importer *importer = translator->importer;
    if (!open_plugin(translator, sensor)) {
        return;
    }
    Window window = place_film(translator, sensor);
    Affine to_world = placement_of(translator, sensor);
    Draft camera = draft_begin(importer, NODE_CAMERA, sensor->span);
    if (is_among(sensor->type, WORDS("orthographic", "telecentric"))) {
        draft_orthographic(camera, &to_world, &window);
    } else if (has_type(sensor, "spherical")) {
        draft_string(camera, PROP_PROJECTION, "equirectangular");
    } else {
        if (!is_among(sensor->type, WORDS("perspective", "thinlens", "perspective_rdist"))) {
            importer_warn(importer, sensor->span, "the sensor '%s' becomes 'perspective'",
                          sensor->type);
        }
        draft_perspective(camera, sensor, &window);
    }
    Double3 position = affine_column(&to_world, ORIGIN);
    Double3 forward = affine_column(&to_world, AXIS_Z);
    draft_double3(camera, PROP_POSITION, position);
    draft_double3(camera, PROP_LOOK_AT, double3_add(position, double3_normalize(forward), 1));
    draft_double3(camera, PROP_UP, affine_column(&to_world, AXIS_Y));
    draft_depths(camera, sensor, double3_length(forward));
    draft_medium(translator, sensor, camera);
    importer_place(importer, draft_finish(camera));
    close_plugin(translator, sensor);
}
