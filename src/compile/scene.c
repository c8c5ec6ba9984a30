/* The order of a scene's compilation. */
#include "src/compile/scene.h"

#include "src/compile/geometry/flatten.h"
#include "src/compile/references.h"
#include "src/compile/shading/images.h"
#include "src/compile/shapes.h"
#include "src/compile/view/film_setup.h"
#include "src/compile/view/integrator.h"
#include "src/compile/view/views.h"

static bool check_not_empty(Compiler *compiler)
{
    return compiler->lights.count > 0 || compiler->scene->surfaces.count > 0 ||
           description_error(compiler->description, compiler->error, (Place){0},
                             "there is nothing to render: the scene has no shape or light");
}

/* The traversal's own mask test knows only images on the first set of coordinates. */
static bool has_complex_cut_out(const Scene *scene, const Surface *surface)
{
    const Material *material = &scene->materials.items[surface->material];
    uint32_t index = material->opacity.texture;
    const Texture *mask = index == NONE ? NULL : &scene->textures.items[index];
    return (surface->flags & SURFACE_CUT_OUT) &&
           (material->kind == MATERIAL_MIX ||
            (mask && (mask->kind != TEXTURE_IMAGE || mask->uv_set > 0)));
}

/* Paths are sorted by shade kind only if there are kinds other than diffuse. */
static void complete_features(Scene *scene)
{
    for (size_t i = 0; (scene->features & FEATURE_HIT_FILTER) && i < scene->surfaces.count; i++) {
        if (has_complex_cut_out(scene, &scene->surfaces.items[i])) {
            scene->features |= FEATURE_COMPLEX_CUT_OUTS;
        }
    }
    if (scene->shade_kinds & ~(1u << SHADE_DIFFUSE)) {
        scene->features |= FEATURE_SORTING;
    }
    scene->shade_kinds |= 1u << (scene->features & FEATURE_SORTING ? SHADE_MISS : SHADE_DIFFUSE);
}

static bool begin_scene(Compiler *compiler, SceneOverrides overrides)
{
    Scene *scene = compiler->scene;
    if (overrides.cameras && !read_camera_file(compiler, &overrides)) {
        return false;
    }
    scene->film = film_settings(description_film(compiler->description), &overrides);
    scene->path = integrator_settings(description_integrator(compiler->description), &scene->film,
                                      scene->frame);
    return check_window(&scene->film, compiler->error);
}

/* The steps that can be slow look in the cache first; cache.h lists what it holds. */
static bool compile(Compiler *compiler)
{
    if (!resolve_references(compiler) || !compile_shapes(compiler) ||
        !flatten_lights_and_camera(compiler) || !check_not_empty(compiler)) {
        return false;
    }
    return compile_views(compiler) && bind_images(compiler) && compile_integrator(compiler) &&
           find_served_views(compiler) && set_up_film(compiler);
}

bool scene_compile(Scene *scene, Description *description, const SceneOverrides *overrides,
                   SceneCache *cache, Error *error)
{
    *scene = (Scene){.frame = overrides->frame, .served_first = overrides->view};
    Compiler compiler = {
        .description = description, .cache = cache, .scene = scene, .error = error};
    store_begin_scene(&cache->store);
    bool is_good = begin_scene(&compiler, *overrides) && compile(&compiler);
    if (is_good) {
        complete_features(scene);
    }
    compiler_free(&compiler);
    store_trim(&cache->store, cache->budget);
    return is_good;
}

void scene_select_views(Scene *scene, uint32_t first, uint32_t count)
{
    scene->first_view = first;
    scene->film.views = count;
    scene->path.camera = scene_viewpoint(scene, first)->camera;
}

void scene_free(Scene *scene)
{
    array_free(&scene->views);
    array_free(&scene->asset_paths);
    array_free(&scene->asset_hashes);
    array_free(&scene->meshes);
    array_free(&scene->splat.points);
    array_free(&scene->geometries);
    array_free(&scene->textures);
    array_free(&scene->images);
    array_free(&scene->instructions);
    array_free(&scene->ramp_values);
    array_free(&scene->volumes);
    array_free(&scene->point_lights);
    array_free(&scene->light_profiles);
    array_free(&scene->distant_lights);
    array_free(&scene->lasers);
    array_free(&scene->laser_cdf);
    array_free(&scene->light_keys.points);
    array_free(&scene->light_keys.distant);
    array_free(&scene->light_keys.lasers);
    array_free(&scene->light_keys.profiles);
    array_free(&scene->camera_keys);
    array_free(&scene->light_tables);
}
