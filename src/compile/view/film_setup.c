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

static Tonemap tonemap_of(const Node *node)
{
    switch (node_choice(node, PROP_TONEMAP)) {
    case CHOICE_TONEMAP_NEUTRAL:
        return TONEMAP_NEUTRAL;
    case CHOICE_TONEMAP_AGX:
        return TONEMAP_AGX;
    case CHOICE_TONEMAP_ACES:
        return TONEMAP_ACES;
    default:
        return TONEMAP_NONE;
    }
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
        .tonemap = tonemap_of(node),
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

/* Whitted's path adds light after a branch has escaped through glass, so it needs a spare one to
 * record that in. */
static uint32_t accumulator_count(const Scene *scene)
{
    bool has_spare = (scene->features & FEATURE_TRANSPARENT_GLASS) &&
                     scene->path.integrator == INTEGRATOR_WHITTED;
    uint32_t layers = scene->features & FEATURE_LAYERS ? LAYER_COUNT : 1;
    return scene->path.max_shadow_rays * layers + (has_spare ? 1 : 0);
}

static void set_up_transparency(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const Node *node = description_film(compiler->description);
    bool sees_through_glass = node_bool(node, PROP_TRANSPARENT_GLASS);
    if (scene->film.transparent) {
        scene->features |= FEATURE_TRANSPARENT_FILM;
        scene->features |= sees_through_glass ? FEATURE_TRANSPARENT_GLASS : 0;
    } else if (sees_through_glass) {
        description_warning(compiler->description,
                            node_property_place(node, PROP_TRANSPARENT_GLASS),
                            "'transparent_glass' does nothing without 'transparent = true'");
    }
}

/* In the bare scene, the dark parts of textured emitters are null boundaries: see
 * src/render/bare_scene.c. */
static void set_up_catchers(Scene *scene)
{
    scene->film.has_catcher =
        (scene->features & FEATURE_SHADOW_CATCHER) && scene->path.integrator != INTEGRATOR_SPLAT;
    for (size_t i = 0; scene->film.has_catcher && i < scene->surfaces.count; i++) {
        const Surface *surface = &scene->surfaces.items[i];
        if (surface->first_light != NONE && surface->emission.texture != NONE) {
            scene->features |= FEATURE_TRANSMITTANCE;
            scene->shade_kinds |= 1u << SHADE_NULL_BOUNDARY;
        }
    }
}

bool set_up_film(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const FilmSettings *film = &scene->film;
    scene->features |= film->aovs & AOV_ANY_LAYER ? FEATURE_LAYERS : 0;
    set_up_transparency(compiler);
    set_up_catchers(scene);
    scene->path.region = film_region(film);
    scene->path.accumulators = accumulator_count(scene);
    scene->path.noise = film->noise;
    /* An opacity that equals the threshold must reach it, however it was rounded. */
    double threshold = node_number(description_film(compiler->description), PROP_ALPHA_THRESHOLD);
    scene->path.alpha_threshold = (float)threshold * (1.0f - 8.0f * ULP);
    scene->path.min_samples = min_samples_for(film->noise);
    return scene->path.integrator != INTEGRATOR_SPLAT || check_splat(compiler);
}
