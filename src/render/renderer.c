#include "src/render/renderer.h"

#include "src/base/memory.h"
#include "src/render/device_scene.h"
#include "src/render/path.h"

struct Renderer {
    Device *device;
    DeviceScene scene;
    WaveSet waves;
    double *sums; /* on the device */
    uint32_t pixels;
    uint32_t samples;
};

static size_t sums_bytes(const Renderer *renderer)
{
    return 3 * sizeof(double) * renderer->pixels;
}

Renderer *renderer_create(Device *device)
{
    Renderer *renderer = allocate(1, sizeof *renderer);
    renderer->device = device;
    return renderer;
}

void renderer_free(Renderer *renderer)
{
    if (renderer) {
        waves_free(&renderer->waves, renderer->device);
        device_release(renderer->device, renderer->sums);
        device_scene_free(&renderer->scene, renderer->device);
        free(renderer);
    }
}

static void clear_sums(Renderer *renderer, uint32_t pixels)
{
    if (pixels != renderer->pixels) {
        device_release(renderer->device, renderer->sums);
        renderer->pixels = pixels;
        renderer->sums = device_allocate(renderer->device, sums_bytes(renderer));
    }
    device_zero(renderer->device, renderer->sums, sums_bytes(renderer));
    renderer->samples = 0;
}

bool renderer_load(Renderer *renderer, const Scene *scene, Error *error)
{
    device_scene_load(&renderer->scene, renderer->device, scene);
    clear_sums(renderer, scene->film.width * scene->film.height);
    uint64_t paths = (uint64_t)renderer->pixels * scene->film.samples;
    waves_prepare(&renderer->waves, renderer->device, paths);
    for (int i = 0; i < renderer->waves.count; i++) {
        Wave *wave = &renderer->waves.waves[i];
        wave->scene = renderer->scene.view;
        wave->settings = scene->path;
        wave->sums = renderer->sums;
        if (scene->features & FEATURE_VOLUMES) {
            device_run_pass(renderer->device, PASS_LOCATE_CAMERA, wave);
        }
    }
    return device_finish(renderer->device, error);
}

bool renderer_add_samples(Renderer *renderer, uint32_t first, uint32_t end, Error *error)
{
    Batch work = {0, renderer->pixels, first, end - first};
    path_add_samples(renderer->device, &renderer->waves, work);
    renderer->samples += work.sample_count;
    return device_finish(renderer->device, error);
}

bool renderer_read_film(Renderer *renderer, Film *film, Error *error)
{
    device_copy(renderer->device, film->sums, renderer->sums, sums_bytes(renderer));
    film->samples = renderer->samples;
    return device_finish(renderer->device, error);
}

uint64_t renderer_rays(const Renderer *renderer)
{
    uint64_t total = 0;
    for (int i = 0; i < renderer->waves.count; i++) {
        uint64_t rays = 0;
        device_copy(renderer->device, &rays, &renderer->waves.waves[i].counts->rays, sizeof rays);
        total += rays;
    }
    return total;
}
