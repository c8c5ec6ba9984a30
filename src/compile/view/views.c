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

static bool compile_next_view(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    NodeList cameras = description_cameras(compiler->description);
    size_t index = scene->served_first + scene->views.count;
    Viewpoint *view = array_extend(&scene->views, 1);
    if (compiler->camera_file) {
        return compile_file_camera(compiler, cameras.count > 0 ? cameras.items[0] : NULL, index,
                                   view);
    }
    const Node *node = cameras.count > 0 ? cameras.items[index] : NULL;
    if (!compile_camera(compiler, node, view)) {
        return false;
    }
    view->shutter = node ? node_number(node, PROP_SHUTTER) : 0;
    return add_camera_keys(compiler, node, &view->camera);
}

static bool compile_views_until(Compiler *compiler, uint32_t end)
{
    const Scene *scene = compiler->scene;
    while (scene->served_first + scene->views.count < end) {
        if (!compile_next_view(compiler)) {
            return false;
        }
    }
    return true;
}

static void count_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const Asset *file = compiler->camera_file;
    const Node *camera = description_camera(compiler->description);
    size_t count =
        file ? file->cameras.cameras.count : description_cameras(compiler->description).count;
    scene->has_views = file || (camera && node_type(camera) == NODE_VIEWS);
    scene->view_count = max_word((uint32_t)count, 1);
}

bool compile_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    uint32_t first = scene->served_first;
    count_views(compiler);
    if (compiler->camera_file && first >= scene->view_count) {
        return fail(compiler->error, STATUS_BAD_SCENE, "'%s' lost cameras during the render",
                    compiler->camera_file->path);
    }
    if (compiler->camera_file && first == 0) {
        warn_of_other_shapes(compiler->camera_file, &scene->film);
    }
    if (!compile_views_until(compiler, first == 0 ? scene->view_count : first + 1)) {
        return false;
    }
    scene_select_views(scene, first, 1);
    scene->path.has_blur = description_timeline(compiler->description)->segments > 0;
    set_camera_medium(scene, &scene_viewpoint(scene, first)->medium);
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
    const Viewpoint *first = scene_viewpoint(scene, scene->served_first);
    return view->shutter == first->shutter && are_same_media(&view->medium, &first->medium) &&
           has_same_sharp_lights(scene, &view->camera);
}

bool find_served_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    scene->served_end = scene->served_first + 1;
    while (!compiler->suits_one_position && scene->served_end < scene->view_count) {
        if (!compile_views_until(compiler, scene->served_end + 1)) {
            return false;
        }
        if (!serves(scene, scene_viewpoint(scene, scene->served_end))) {
            break;
        }
        scene->served_end++;
    }
    return true;
}
