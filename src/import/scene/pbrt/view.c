/* The film and the integrator, and how they and the camera bear on the world. */
#include "src/import/scene/pbrt/translator.h"
#include "src/import/spectra/spectra.h"

static Parameters default_directive(Translator *translator, Keyword keyword, const char *type,
                                    Span span)
{
    Directive *directive = arena_allocate(&translator->arena, sizeof *directive);
    *directive = (Directive){.keyword = keyword, .span = span, .words = {type}};
    return pbrt_parameters(translator, directive);
}

void pbrt_init_view(Translator *translator, Span span)
{
    const char *filter = translator->is_v3 ? "box" : "gaussian";
    translator->view = (PbrtView){
        .camera = default_directive(translator, KEYWORD_CAMERA, "perspective", span),
        .film = default_directive(translator, KEYWORD_FILM, "rgb", span),
        .filter = default_directive(translator, KEYWORD_PIXEL_FILTER, filter, span),
        .sampler = default_directive(translator, KEYWORD_SAMPLER, "sobol", span),
        .integrator = default_directive(translator, KEYWORD_INTEGRATOR, "volpath", span),
        .camera_to_world = AFFINE_IDENTITY,
    };
}

/* A gain for each channel stands in for pbrt's chromatic adaptation. */
static void balance_white(const Parameters *film, double gain[3])
{
    double kelvin = pbrt_number(film, "whitebalance", 0);
    if (kelvin <= 0 || kelvin == 6500) {
        return;
    }
    double white[3];
    double neutral[3];
    blackbody_to_rgb(fmin(fmax(kelvin, 2000), 25000), white);
    blackbody_to_rgb(6500, neutral);
    for (int i = 0; i < 3; i++) {
        gain[i] *= neutral[i] / white[i];
    }
    importer_warn(film->importer, film->span, "the white balance becomes a tint of the lights");
}

/* pbrt's cameras are left-handed, unless the scene mirrors them, and ours cannot be mirrored. So
 * the world is mirrored instead, along X, since Y or Z is up. */
void pbrt_begin_world(Translator *translator)
{
    const PbrtView *view = &translator->view;
    Affine frame = pbrt_camera_frame(view);
    translator->to_scene.m[0][0] = affine_determinant(&frame) < 0 ? -1 : 1;

    double open = pbrt_number(&view->camera, "shutteropen", 0);
    double close = pbrt_number(&view->camera, "shutterclose", 1);
    double exposure = translator->is_v3
                          ? pbrt_number(&view->film, "scale", 1)
                          : fabs(close - open) * pbrt_number(&view->film, "iso", 100) / 100;
    for (int i = 0; i < 3; i++) {
        translator->gain[i] = exposure;
    }
    balance_white(&view->film, translator->gain);
}

static FilmWindow film_window(const Parameters *film)
{
    FilmWindow window = {.size = {floor(pbrt_number(film, "xresolution", 1280)),
                                  floor(pbrt_number(film, "yresolution", 720))}};
    const double *crop = pbrt_numbers(film, "cropwindow", 4, NULL);
    const double *bounds = pbrt_numbers(film, "pixelbounds", 4, NULL);
    for (int axis = 0; axis < 2; axis++) {
        double size = window.size[axis];
        double ends[2] = {0, size};
        for (int end = 0; end < 2 && (crop || bounds); end++) {
            /* pbrt rounds up a product of floats. */
            ends[end] = crop ? ceil((double)narrow_to_float(size * crop[2 * axis + end]))
                             : floor(bounds[2 * axis + end]);
        }
        window.low[axis] = fmax(fmin(ends[0], ends[1]), 0);
        window.high[axis] = fmin(fmax(ends[0], ends[1]), size);
        double pixels = window.high[axis] - window.low[axis];
        if (!(pixels >= 1 && pixels <= PIXELS_MAX_SIDE)) {
            importer_error(film->importer, film->span, "the film must have 1 to %d pixels a side",
                           PIXELS_MAX_SIDE);
        }
    }
    return window;
}

static double sample_count(const PbrtView *view)
{
    const Parameters *sampler = &view->sampler;
    const char *type = sampler->directive->words[0];
    if (!pbrt_is_among(type, "halton independent paddedsobol pmj02bn sobol stratified zsobol "
                             "random 02sequence lowdiscrepancy maxmindist")) {
        importer_warn(sampler->importer, sampler->span, "the sampler '%s' becomes our own", type);
    }
    if (strcmp(type, "stratified") == 0) {
        return floor(pbrt_number(sampler, "xsamples", 4) * pbrt_number(sampler, "ysamples", 4));
    }
    double samples = pbrt_number(sampler, "pixelsamples", 16);
    const Parameters *integrator = &view->integrator;
    if (strcmp(integrator->directive->words[0], "mlt") == 0) {
        samples = pbrt_number(integrator, "mutationsperpixel", 100);
    } else if (strcmp(integrator->directive->words[0], "sppm") == 0) {
        samples = pbrt_number(integrator, "numiterations", samples);
        samples = pbrt_number(integrator, "iterations", samples);
    }
    return floor(samples);
}

static void set_filter(Draft film, const Parameters *filter)
{
    const char *type = filter->directive->words[0];
    bool is_box = strcmp(type, "box") == 0;
    double usual = is_box ? 0.5 : 1.5;
    double x = pbrt_number(filter, "xradius", pbrt_number(filter, "xwidth", usual));
    double y = pbrt_number(filter, "yradius", pbrt_number(filter, "ywidth", usual));
    /* Past its usual radius, a Gaussian has next to nothing left. */
    bool is_gaussian = strcmp(type, "gaussian") == 0 && fmin(x, y) >= usual &&
                       pbrt_number(filter, "sigma", 0.5) == 0.5 &&
                       pbrt_number(filter, "alpha", 2) == 2;
    if (is_box && x == usual && y == usual) {
        draft_string(film, PROP_FILTER, "box");
    } else if (!is_gaussian) {
        importer_warn(filter->importer, filter->span,
                      "the filter '%s' becomes a Gaussian with a sigma of half a pixel", type);
    }
}

static void place_film(const PbrtView *view, const FilmWindow *window)
{
    const Parameters *parameters = &view->film;
    const char *type = parameters->directive->words[0];
    Draft film = draft_begin(parameters->importer, NODE_FILM, parameters->span);
    double size[2] = {window->high[0] - window->low[0], window->high[1] - window->low[1]};
    draft_numbers(film, PROP_SIZE, size, 2);
    draft_number(draft_at(film, view->sampler.span), PROP_SAMPLES, sample_count(view));
    set_filter(film, &view->filter);
    double seed = floor(fabs(pbrt_number(&view->sampler, "seed", view->seed)));
    if (seed != 0) {
        draft_number(film, PROP_SEED, seed);
    }
    if (!pbrt_bool(parameters, "savefp16", true)) {
        draft_string(film, PROP_PRECISION, "float");
    }
    if (strcmp(type, "gbuffer") == 0) {
        const Value layers[] = {string_value("albedo"), string_value("normal"),
                                string_value("position"), string_value("uv"),
                                string_value("variance")};
        draft_value(film, PROP_AOVS, list_value(layers, COUNT_OF(layers)));
        importer_warn(film.importer, film.span, "the film 'gbuffer' gets our own layers");
    } else if (!pbrt_is_among(type, "rgb image")) {
        importer_warn(film.importer, film.span, "the film '%s' becomes RGB", type);
    }
    const char *sensor = pbrt_string(parameters, "sensor", "cie1931");
    if (strcmp(sensor, "cie1931") != 0) {
        importer_warn(film.importer, film.span, "the response of the sensor '%s' is left out",
                      sensor);
    }
    importer_place(film.importer, draft_finish(film));
}

static void place_integrator(const Translator *translator)
{
    const Parameters *parameters = &translator->view.integrator;
    const Parameters *film = &translator->view.film;
    const char *type = parameters->directive->words[0];
    bool is_direct = pbrt_is_among(type, "whitted directlighting");
    if (!is_direct && !pbrt_is_among(type, "path volpath simplepath simplevolpath")) {
        importer_warn(parameters->importer, parameters->span, "the integrator '%s' becomes 'path'",
                      type);
    }
    Draft integrator =
        draft_begin(parameters->importer, is_direct ? NODE_WHITTED : NODE_PATH, parameters->span);
    draft_number(pbrt_at(integrator, parameters, "maxdepth"), PROP_BOUNCES,
                 floor(pbrt_number(parameters, "maxdepth", 5)));
    /* pbrt-v3 clamps before it scales. */
    double clamp = pbrt_number(film, "maxsampleluminance", 0) * translator->gain[1];
    clamp = pbrt_number(film, "maxcomponentvalue", clamp);
    if (clamp > 0 && clamp < 1e30 && !is_direct) {
        draft_number(integrator, PROP_CLAMP, clamp);
    }
    if (pbrt_bool(parameters, "regularize", false)) {
        importer_warn(parameters->importer, parameters->span, "regularization is left out");
    }
    importer_place(parameters->importer, draft_finish(integrator));
}

void pbrt_place_view(Translator *translator)
{
    const Parameters *film = &translator->view.film;
    FilmWindow window = film_window(film);
    place_film(&translator->view, &window);
    pbrt_place_camera(translator, &window);
    place_integrator(translator);
    pbrt_ignore(film, "filename diagonal coordinatesystem");
    pbrt_warn_unused(film, film->directive->words[0]);
}
