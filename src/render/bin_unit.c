#include "src/render/bin_unit.h"

#include "kernels/light/distant_light.h"
#include "src/render/device_film.h"
#include "src/render/integrators/integrators.h"

/* Of a sum's 64 bits, the mean gets the first number. The brightest emitter gets at most the
 * second, which leaves room for a million samples that look straight at it. */
enum { MEAN_BITS = 22, BRIGHTEST_BITS = 43 };

/* Of the thumbnail. */
enum { SIDE = 32, SAMPLES = 8 };

static double brightest_radiance(const Scene *scene)
{
    float brightest = 0.0f;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        brightest = maxf(max_component(scene->surfaces.items[i].emission.value), brightest);
    }
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        const DistantLight *light = &scene->distant_lights.items[i];
        brightest = maxf(max_component(light->versine > 0.0f ? sun_radiance(light) : light->color),
                         brightest);
    }
    return (double)brightest;
}

/* Roughly what point lights and lasers would make of a surface that is as far from them as the
 * scene is wide. */
static double point_lit_radiance(const Scene *scene)
{
    Box bounds = box_between(scene->path.camera.position, scene->path.camera.position);
    float intensity = 0.0f;
    for (size_t i = 0; i < scene->point_lights.count; i++) {
        const PointLight *light = &scene->point_lights.items[i];
        bounds = box_union(bounds, box_between(light->position, light->position));
        intensity += average(light->intensity);
    }
    for (size_t i = 0; i < scene->lasers.count; i++) {
        intensity += average(scene->lasers.items[i].power) * INV_PI;
    }
    for (size_t i = 0; i < scene->instance_bounds.count; i++) {
        bounds = box_union(bounds, scene->instance_bounds.items[i]);
    }
    float size = length_any(box_size(bounds));
    return size > 0.0f ? (double)intensity / (double)square(size) : (double)intensity;
}

/* The mean is that of a thumbnail, which may have missed every light. */
static float units_per_radiance(const Scene *scene, double mean)
{
    double typical = mean > 0 ? mean : point_lit_radiance(scene);
    double exponent =
        fmin(MEAN_BITS - log2(typical), BRIGHTEST_BITS - log2(brightest_radiance(scene)));
    return (float)exp2(fmin(ceil(exponent), 127));
}

static PathSettings thumbnail_view(const Scene *scene)
{
    PathSettings view = scene->path;
    Vec2 zoom = vec2((float)scene->film.width / SIDE, (float)scene->film.height / SIDE);
    view.width = SIDE;
    view.region = (Window){0, 0, SIDE, SIDE};
    view.camera.center = vec2(view.camera.center.x / zoom.x, view.camera.center.y / zoom.y);
    view.camera.pixel_size =
        vec2(view.camera.pixel_size.x * zoom.x, view.camera.pixel_size.y * zoom.y);
    return view;
}

static double mean_radiance(const Film *thumbnail)
{
    double mean = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++) {
        mean += thumbnail->sums[i] / (3 * SIDE * SIDE * SAMPLES);
    }
    return mean;
}

bool choose_bin_unit(Device *device, WaveSet *set, const Scene *scene, float *per_unit,
                     Error *error)
{
    FilmSettings settings = {.width = SIDE, .height = SIDE};
    DeviceFilm thumbnail = {0};
    if (!device_film_clear(&thumbnail, device, &settings, false, error)) {
        return false;
    }
    PathSettings view = thumbnail_view(scene);
    device_film_attach(&thumbnail, set, &view);
    Batch work = {0, SIDE * SIDE, 0, SAMPLES};
    if (view.integrator == INTEGRATOR_WHITTED) {
        whitted_add_samples(device, set, work);
    } else {
        path_add_samples(device, set, work);
    }
    Film copy = film_create(&settings);
    device_film_read(&thumbnail, device, &copy);
    *per_unit = units_per_radiance(scene, mean_radiance(&copy));
    film_free(&copy);
    device_film_free(&thumbnail, device);
    return true;
}
