#include "src/compile/view/views.h"

#include "src/base/log.h"
#include "src/compile/assets.h"
#include "src/compile/lights/sharp_lights.h"
#include "src/compile/motion/camera_keys.h"
#include "src/compile/shading/volumes.h"
#include "src/compile/view/camera.h"

bool read_camera_file(Compiler *compiler, SceneOverrides *overrides)
{
    const Asset *asset = request_camera_file(compiler, overrides->cameras);
    read_assets(compiler);
    if (asset->error) {
        *compiler->error = *asset->error;
        return false;
    }
    list_asset_files(compiler, asset);
    compiler->camera_file = asset;
    if (overrides->width == 0 && !node_is_set(description_film(compiler->description), PROP_SIZE)) {
        overrides->width = asset->cameras.cameras.items[0].width;
        overrides->height = asset->cameras.cameras.items[0].height;
    }
    return true;
}

/* To within the rounding of a scaled size. */
static bool has_shape_of(const FileCamera *camera, const FilmSettings *film)
{
    return camera->height == 0 ||
           fabs((double)camera->width * film->height / camera->height - film->width) <= 1;
}

static void warn_of_other_shapes(const Asset *file, const FilmSettings *film)
{
    for (size_t i = 0; i < file->cameras.cameras.count; i++) {
        const FileCamera *camera = &file->cameras.cameras.items[i];
        if (!has_shape_of(camera, film)) {
            log_warning("%s: frames[%zu] is %ux%u, but the film is %ux%u; the views keep their "
                        "heights, and see more or less to the sides",
                        file->path, i, camera->width, camera->height, film->width, film->height);
            return;
        }
    }
}

static bool compile_file_cameras(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const CameraFile *file = &compiler->camera_file->cameras;
    NodeList own = description_cameras(compiler->description);
    scene->has_views = true;
    warn_of_other_shapes(compiler->camera_file, &scene->film);
    for (size_t i = 0; i < file->cameras.count; i++) {
        if (!compile_file_camera(compiler, own.count > 0 ? own.items[0] : NULL, i,
                                 array_extend(&scene->views, 1))) {
            return false;
        }
    }
    return true;
}

static bool add_view(Compiler *compiler, const Node *node)
{
    Viewpoint *view = array_extend(&compiler->scene->views, 1);
    if (!compile_camera(compiler, node, view)) {
        return false;
    }
    view->shutter = node ? node_number(node, PROP_SHUTTER) : 0;
    return add_camera_keys(compiler, node, &view->camera);
}

static bool compile_scene_cameras(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    NodeList cameras = description_cameras(compiler->description);
    if (cameras.count == 0) {
        return add_view(compiler, NULL);
    }
    scene->has_views = node_type(description_camera(compiler->description)) == NODE_VIEWS;
    for (size_t i = 0; i < cameras.count; i++) {
        if (!add_view(compiler, cameras.items[i])) {
            return false;
        }
    }
    return true;
}

bool compile_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    if (!(compiler->camera_file ? compile_file_cameras : compile_scene_cameras)(compiler)) {
        return false;
    }
    if (scene->first_view >= scene->views.count) {
        return fail(compiler->error, STATUS_BAD_SCENE, "'%s' lost cameras during the render",
                    compiler->camera_file->path);
    }
    scene_select_views(scene, scene->first_view, 1);
    scene->path.has_blur = description_timeline(compiler->description)->segments > 0;
    set_camera_medium(scene, &scene->views.items[scene->first_view].medium);
    return true;
}

static bool are_same_vectors(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool are_same_media(const Medium *a, const Medium *b)
{
    return are_same_vectors(a->absorption, b->absorption) &&
           are_same_vectors(a->scattering, b->scattering) && a->anisotropy == b->anisotropy;
}

static bool serves(const Scene *scene, const Viewpoint *view)
{
    const Viewpoint *first = &scene->views.items[scene->first_view];
    return view->shutter == first->shutter && are_same_media(&view->medium, &first->medium) &&
           has_same_sharp_lights(scene, &view->camera);
}

void find_served_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    scene->served_end = scene->first_view + 1;
    while (!compiler->suits_one_position && scene->served_end < scene->views.count &&
           serves(scene, &scene->views.items[scene->served_end])) {
        scene->served_end++;
    }
}
