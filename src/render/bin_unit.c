#include "src/render/bin_unit.h"

#include "kernels/lights/distant_light.h"

/* Of a sum's 64 bits, the mean gets the first number. The brightest emitter gets at most the
 * second, which leaves room for a million samples that look straight at it. */
enum { MEAN_BITS = 22, BRIGHTEST_BITS = 43 };

static double brightest_radiance(const Scene *scene)
{
    float brightest = 0.0f;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        brightest = maxf(greatest(scene->surfaces.items[i].emission.value), brightest);
    }
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        const DistantLight *light = &scene->distant_lights.items[i];
        brightest =
            maxf(greatest(light->versine > 0.0f ? sun_radiance(light) : light->color), brightest);
    }
    return (double)brightest;
}

/* Roughly what the point lights would make of a surface that is as far from them as the scene is
 * wide. */
static double point_lit_radiance(const Scene *scene)
{
    Box bounds = box_between(scene->path.camera.position, scene->path.camera.position);
    float intensity = 0.0f;
    for (size_t i = 0; i < scene->point_lights.count; i++) {
        const PointLight *light = &scene->point_lights.items[i];
        bounds = box_union(bounds, box_between(light->position, light->position));
        intensity += average(light->intensity);
    }
    for (size_t i = 0; i < scene->instance_bounds.count; i++) {
        bounds = box_union(bounds, scene->instance_bounds.items[i]);
    }
    float size = length_any(box_size(bounds));
    return size > 0.0f ? (double)intensity / (double)square(size) : (double)intensity;
}

float bin_units_per_radiance(const Scene *scene, double mean)
{
    double typical = mean > 0 ? mean : point_lit_radiance(scene);
    double exponent =
        fmin(MEAN_BITS - log2(typical), BRIGHTEST_BITS - log2(brightest_radiance(scene)));
    return (float)exp2(fmin(ceil(exponent), 127));
}
