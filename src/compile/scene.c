/* The order of a scene's compilation. */
#include "src/compile/scene.h"

#include "src/compile/geometry/instances.h"
#include "src/compile/shading/textures.h"
#include "src/compile/shading/volumes.h"
#include "src/compile/survey.h"
#include "src/compile/view/camera.h"
#include "src/compile/view/film_plan.h"
#include "src/compile/view/integrator.h"

static bool is_empty(const Compiler *compiler)
{
    for (size_t i = 0; i < compiler->fixtures.count; i++) {
        if (node_class(compiler->fixtures.items[i].node) == CLASS_LIGHT) {
            return false;
        }
    }
    return compiler->scene->surfaces.count == 0;
}

static bool compile_shapes(Compiler *compiler)
{
    Assemblies assemblies = {0};
    bool is_good = survey_scene(compiler) && assemble_scene(compiler, &assemblies) &&
                   place_assemblies(compiler, &assemblies);
    assemblies_free(&assemblies);
    if (is_good && is_empty(compiler)) {
        return description_error(compiler->description, compiler->error, (Place){0},
                                 "there is nothing to render: the scene has no shape or light");
    }
    return is_good;
}

static bool is_elaborate_cut_out(const Scene *scene, const Surface *surface)
{
    const Material *material = &scene->materials.items[surface->material];
    uint32_t mask = material->opacity.texture;
    return (surface->flags & SURFACE_CUT_OUT) &&
           (material->kind == MATERIAL_MIX ||
            (mask != NONE && scene->textures.items[mask].kind != TEXTURE_IMAGE));
}

/* Paths are sorted by what happens to them only if that can be more than a diffuse bounce. */
static void complete_features(Scene *scene)
{
    for (size_t i = 0; (scene->features & FEATURE_PASSABLE) && i < scene->surfaces.count; i++) {
        if (is_elaborate_cut_out(scene, &scene->surfaces.items[i])) {
            scene->features |= FEATURE_ELABORATE_CUT_OUTS;
        }
    }
    if (scene->shade_kinds & ~(1u << SHADE_DIFFUSE)) {
        scene->features |= FEATURE_SORTING;
    }
    scene->shade_kinds |= 1u << (scene->features & FEATURE_SORTING ? SHADE_MISS : SHADE_DIFFUSE);
}

bool scene_compile(Scene *scene, Description *description, const SceneOverrides *overrides,
                   SceneCache *cache, Error *error)
{
    *scene = (Scene){.film = film_settings(description_film(description), overrides),
                     .frame = overrides->frame};
    if (!check_window(&scene->film, error)) {
        return false;
    }
    scene->path =
        integrator_settings(description_integrator(description), &scene->film, scene->frame);
    Compiler compiler = {
        .description = description, .cache = cache, .scene = scene, .error = error};
    cache->frame++;
    add_outer_volume(&compiler);
    bool is_good = compile_shapes(&compiler) && compile_camera(&compiler) &&
                   read_images(&compiler) && compile_integrator(&compiler) && plan_film(&compiler);
    complete_features(scene);
    compiler_free(&compiler);
    if (is_good) {
        cache_end_frame(cache);
    }
    return is_good;
}

void scene_free(Scene *scene)
{
    film_attributes_free(&scene->attributes);
    array_free(&scene->asset_paths);
    array_free(&scene->meshes);
    array_free(&scene->geometries);
    array_free(&scene->instances);
    array_free(&scene->instance_bounds);
    array_free(&scene->surfaces);
    array_free(&scene->materials);
    array_free(&scene->own_spaces);
    array_free(&scene->textures);
    array_free(&scene->images);
    array_free(&scene->volumes);
    array_free(&scene->light_tables);
    array_free(&scene->lights);
    array_free(&scene->photons.source_cdf);
    array_free(&scene->splat.points);
    array_free(&scene->point_lights);
    array_free(&scene->light_tree);
    array_free(&scene->distant_lights);
}
