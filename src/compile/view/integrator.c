#include "src/compile/view/integrator.h"

#include "src/compile/lights/lights.h"
#include "src/compile/lights/sharp_lights.h"
#include "src/compile/motion/light_keys.h"
#include "src/compile/view/photon_setup.h"
#include "src/compile/view/splat_setup.h"

static Integrator integrator_of(const Node *node)
{
    switch (node_type(node)) {
    case NODE_WHITTED:
        return INTEGRATOR_WHITTED;
    case NODE_PHOTON:
        return INTEGRATOR_PHOTON;
    case NODE_SPLAT:
        return INTEGRATOR_SPLAT;
    default:
        return INTEGRATOR_PATH;
    }
}

PathSettings integrator_settings(const Node *node, const FilmSettings *film, int frame)
{
    /* Whitted keeps one seed for all frames, so that its slight noise does not flicker. */
    uint32_t noise_frame = node_type(node) == NODE_WHITTED ? 0 : (uint32_t)frame;
    uint32_t seed = hash_with(hash_word(film->seed), noise_frame);
    return (PathSettings){
        .integrator = integrator_of(node),
        .width = film->width,
        .seed = seed,
        .time_seed = seed,
        .has_box_filter = film->box_filter,
        .max_bounces = (uint32_t)node_integer(node, PROP_BOUNCES),
        .clamp = (float)node_number(node, PROP_CLAMP),
        .ambient = node_vec3(node, PROP_AMBIENT),
        .weight = 1.0f,
        .ends_sample = true,
        .max_shadow_rays = 1,
    };
}

static bool has_scattering(const Scene *scene)
{
    for (size_t i = 0; i < scene->volumes.count; i++) {
        if (max_component(scene->volumes.items[i].medium.scattering) > 0.0f) {
            return true;
        }
    }
    return false;
}

static void set_up_whitted(Compiler *compiler, const Node *node)
{
    Scene *scene = compiler->scene;
    if (has_scattering(scene)) {
        description_warning(
            compiler->description, node_place(node),
            "under whitted a medium only dims the light; path shows what it scatters");
    }
    for (size_t i = 0; i < scene->volumes.count; i++) {
        Medium *medium = &scene->volumes.items[i].medium;
        *medium = (Medium){.absorption = add(medium->absorption, medium->scattering)};
    }
    scene->path.max_shadow_rays =
        (uint32_t)(1 + scene->point_lights.count + scene->distant_lights.count);
}

static bool check_bins(Compiler *compiler, const Node *node)
{
    if (node_type(node) == NODE_PHOTON) {
        return fail_at(compiler, node, "photon cannot fill a transient film; use path or whitted");
    }
    if (node_number(node, PROP_CLAMP) > 0) {
        return fail_at_property(
            compiler, node, PROP_CLAMP,
            "'clamp' scales whole samples, so it cannot go with a transient film");
    }
    compiler->scene->features |= FEATURE_TRANSIENT;
    return true;
}

bool compile_integrator(Compiler *compiler)
{
    const Node *node = description_integrator(compiler->description);
    if (node_type(node) == NODE_SPLAT) {
        if (description_timeline(compiler->description)->segments > 0) {
            description_warning(compiler->description, node_place(node),
                                "splat blurs nothing: it shows the scene as the shutter opens");
        }
        return set_up_splat(compiler, node);
    }
    if ((compiler->scene->film.bins.count > 0 && !check_bins(compiler, node)) ||
        !compile_lights(compiler)) {
        return false;
    }
    const BinSettings *bins = &compiler->scene->film.bins;
    bool has_near_light = compiler->scene->lights.count > 0 || compiler->scene->lasers.count > 0;
    if (bins->count > 0 && !bins->clamps && !has_near_light) {
        description_warning(
            compiler->description,
            node_property_place(description_film(compiler->description), PROP_TRANSIENT),
            "light from a sun or a sky overflows every bin, and the scene has no other");
    }
    if (compiler->scene->path.integrator == INTEGRATOR_PATH) {
        find_sharp_lights(compiler);
    }
    if (node_type(node) == NODE_WHITTED) {
        set_up_whitted(compiler, node);
    }
    if (node_type(node) == NODE_PHOTON && has_scattering(compiler->scene)) {
        return fail_at(compiler, node,
                       "photon cannot render a medium that scatters; use path, or "
                       "give the medium only 'absorption'");
    }
    if (node_type(node) == NODE_PHOTON) {
        set_up_photons(compiler, node);
    }
    add_light_keys(compiler);
    return !compiler->has_failed;
}
