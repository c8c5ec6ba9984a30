#include "src/compile/view/views.h"

#include "src/compile/lights/sharp_lights.h"
#include "src/compile/shading/volumes.h"
#include "src/compile/view/camera.h"

static bool compile_scene_cameras(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    NodeList cameras = description_cameras(compiler->description);
    if (cameras.count == 0) {
        return compile_camera(compiler, NULL, array_extend(&scene->views, 1));
    }
    scene->has_views = node_type(description_camera(compiler->description)) == NODE_VIEWS;
    for (size_t i = 0; i < cameras.count; i++) {
        if (!compile_camera(compiler, cameras.items[i], array_extend(&scene->views, 1))) {
            return false;
        }
    }
    return true;
}

bool compile_views(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    if (!compile_scene_cameras(compiler)) {
        return false;
    }
    scene_select_views(scene, scene->first_view, 1);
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
    return are_same_media(&view->medium, &scene->views.items[scene->first_view].medium) &&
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
