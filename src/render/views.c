#include "src/render/views.h"

#include "src/base/memory.h"
#include "src/film/film.h"
#include "src/render/light_guide/light_guide.h"

/* A few samples of this many pixels fill a card. More would only delay the first image. */
enum { MOST_SHARED_PIXELS = 1 << 21 };

/* A light guide, and the unit of a film's bins, are learnt from what one camera sees. */
static bool needs_own_film(const Scene *scene, const Camera *camera)
{
    return scene->film.bins.count > 0 || may_need_guide(scene, camera);
}

uint32_t count_shared_views(const Scene *scene, uint32_t first)
{
    Window region = film_region(&scene->film);
    uint32_t room = MOST_SHARED_PIXELS / (region.width * region.height);
    uint32_t most = min_word(room, scene->served_end - first);
    const Viewpoint *views = scene_viewpoint(scene, first);
    uint32_t count = 0;
    while (count < most && !needs_own_film(scene, &views[count].camera) &&
           (views[count].camera.near > 0.0f) == (views->camera.near > 0.0f)) {
        count++;
    }
    return max_word(count, 1);
}

Views views_load(Device *device, const Scene *scene)
{
    uint32_t count = film_view_count(&scene->film);
    if (count == 1) {
        return (Views){0};
    }
    Camera *cameras = allocate(count, sizeof *cameras);
    for (uint32_t i = 0; i < count; i++) {
        cameras[i] = scene_viewpoint(scene, scene->first_view + i)->camera;
    }
    Views views = {count, device_upload(device, cameras, count * sizeof *cameras),
                   device_allocate(device, count * sizeof(VolumeStack))};
    release(cameras);
    return views;
}

void views_free(Views *views, Device *device)
{
    device_release(device, views->cameras);
    device_release(device, views->volume_stacks);
    *views = (Views){0};
}
