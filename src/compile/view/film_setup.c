#include "src/compile/view/film_setup.h"

#include "src/film/film.h"

static BinSettings bin_settings(const Node *node)
{
    if (!node) {
        return (BinSettings){0};
    }
    return (BinSettings){(uint32_t)node_integer(node, PROP_COUNT), node_number(node, PROP_START),
                         node_number(node, PROP_WIDTH),
                         node_choice(node, PROP_OVERFLOW) == CHOICE_OVERFLOW_CLAMP,
                         node_bool(node, PROP_UNWARP)};
}

FilmSettings film_settings(const Node *node, const SceneOverrides *overrides)
{
    const double *size = node_numbers(node, PROP_SIZE);
    uint32_t samples = (uint32_t)node_integer(node, PROP_SAMPLES);
    FilmSettings settings = {
        .width = overrides->width ? overrides->width : (uint32_t)size[0],
        .height = overrides->width ? overrides->height : (uint32_t)size[1],
        .samples = overrides->samples ? overrides->samples : samples,
        .seed = overrides->has_seed ? overrides->seed : (uint32_t)node_integer(node, PROP_SEED),
        .box_filter = node_choice(node, PROP_FILTER) == CHOICE_FILTER_BOX,
        .full_float = node_choice(node, PROP_PRECISION) == CHOICE_PRECISION_FLOAT,
        .exposure = (float)node_number(node, PROP_EXPOSURE),
        .tonemap = node_choice(node, PROP_TONEMAP) == CHOICE_TONEMAP_NEUTRAL ? TONEMAP_NEUTRAL
                                                                             : TONEMAP_NONE,
        .bins = bin_settings(node_node(node, PROP_TRANSIENT)),
        .window = overrides->crop,
        .aovs = node_choices(node, PROP_AOVS),
        .transparent = node_bool(node, PROP_TRANSPARENT),
        .denoise = node_bool(node, PROP_DENOISE),
        .noise = (float)node_number(node, PROP_NOISE),
    };
    settings.window = film_window(&settings);
    return settings;
}

bool check_window(const FilmSettings *film, Error *error)
{
    Window window = film->window;
    if ((uint64_t)window.x + window.width <= film->width &&
        (uint64_t)window.y + window.height <= film->height) {
        return true;
    }
    return fail(error, STATUS_BAD_COMMAND, "the crop %u,%u,%u,%u reaches outside the film of %ux%u",
                window.x, window.y, window.width, window.height, film->width, film->height);
}

static bool check_splat(Compiler *compiler)
{
    const FilmSettings *film = &compiler->scene->film;
    Property asked = film->aovs           ? PROP_AOVS
                     : film->transparent  ? PROP_TRANSPARENT
                     : film->noise > 0.0f ? PROP_NOISE
                     : film->denoise      ? PROP_DENOISE
                                          : PROP_NONE;
    return !asked ||
           fail_at_property(compiler, description_film(compiler->description), asked,
                            "splat has no surfaces and no noise, so its film cannot have '%s'",
                            property_name(asked));
}

/* The samples that adaptive sampling takes before any pixel may stop. A contribution that n samples
 * all miss can still have a probability of about 1 / n, so a lower noise target needs more of
 * them. */
static uint32_t min_samples_for(float noise)
{
    uint32_t samples = 16;
    while (noise > 0.0f && (float)samples * noise < 0.25f && samples < 1u << 30) {
        samples *= 2;
    }
    return samples;
}

bool set_up_film(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const FilmSettings *film = &scene->film;
    bool has_layers = film->aovs & AOV_ANY_LAYER;
    scene->features |= has_layers ? FEATURE_LAYERS : 0;
    scene->features |= film->transparent ? FEATURE_TRANSPARENT_FILM : 0;
    scene->path.region = film_region(film);
    scene->path.accumulators = scene->path.max_shadow_rays * (has_layers ? LAYER_COUNT : 1);
    scene->path.noise = film->noise;
    /* An opacity that equals the threshold must reach it, however it was rounded. */
    double threshold = node_number(description_film(compiler->description), PROP_ALPHA_THRESHOLD);
    scene->path.alpha_threshold = (float)threshold * (1.0f - 8.0f * ULP);
    scene->path.min_samples = min_samples_for(film->noise);
    return scene->path.integrator != INTEGRATOR_SPLAT || check_splat(compiler);
}
