#include "src/compile/lights/sharp_lights.h"

#include "kernels/light/distant_light.h"
#include "kernels/sampling/sampler.h"
#include "src/compile/shading/textures.h"

/* Each is the least ratio of a sharp radiance to what its kind of light gives on average. A sun
 * that shines alone is sharp up to 20 degrees wide, and a round lamp up to 6. A map counts only if
 * it has something like a real sun: lesser lights are so many that BSDF samples find them faster.
 */
#define SUN_CONTRAST 32.0f
#define EMITTER_CONTRAST 128.0f
#define MAP_CONTRAST 2000.0f

/* The share of a map's samples that are brighter than its sharp radiance. */
static float sharp_share_of_map(const Scene *scene, DistantLight light)
{
    enum { SIDE = 16 };
    SceneView view = view_of_textures(scene);
    for (size_t i = 0; !view.lights.tables; i++) {
        const SceneBuffer *table = &scene->light_tables.items[i];
        if (light.map.first_entry == 0) {
            view.lights.tables = table->data;
        } else {
            light.map.first_entry -= (uint32_t)(table->bytes / sizeof(float));
        }
    }
    LightSampleContext anywhere = {broadcast(0.0f), broadcast(0.0f), 0};
    int count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        Vec2 u = sample_pair(sampler_for(0, 0, i), 0);
        LightSample sample = distant_sample(&view, &light, anywhere, u, view.features);
        count += average(sample.radiance) > light.sharp_radiance;
    }
    return (float)count / (SIDE * SIDE);
}

/* `mean` is the radiance of all the distant lights, spread evenly. */
static float sharp_share(const Scene *scene, DistantLight *light, float mean)
{
    const float least_share = 0.05f;
    if (light->kind == DISTANT_SUN) {
        return light->versine == 0.0f || average(sun_radiance(light)) > SUN_CONTRAST * mean ? 1.0f
                                                                                            : 0.0f;
    }
    light->sharp_radiance = MAP_CONTRAST * mean;
    if (light->kind != DISTANT_MAP || sharp_share_of_map(scene, *light) < least_share) {
        return 0.0f;
    }
    /* The sun's glare would be left as fireflies. */
    light->sharp_radiance = SUN_CONTRAST * mean;
    return sharp_share_of_map(scene, *light);
}

static void find_sharp_distant_lights(Scene *scene)
{
    float mean = 0.0f;
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        mean += INV_PI * scene->distant_lights.items[i].weight;
    }
    for (size_t i = 0; i < scene->distant_lights.count; i++) {
        DistantLight *light = &scene->distant_lights.items[i];
        light->sharp_weight = light->weight * sharp_share(scene, light, mean);
        scene->glass.sharp_distant_weight += light->sharp_weight;
    }
}

/* What the camera sees is taken to be as far from the lamps as it is, or among them. */
static float sharp_emission(const Scene *scene, const Camera *camera)
{
    const LightNode *root = &scene->light_tree.items[LIGHT_ROOT];
    Vec3 outside = sub(abs3(sub(camera->position, root->center)), root->half_size);
    float distance = maxf(length(max3(outside, broadcast(0.0f))), length(root->half_size));
    return EMITTER_CONTRAST * root->intensity / square(distance);
}

static void find_sharp_bounded_lights(const Scene *scene, const Camera *camera, SmoothGlass *glass)
{
    float threshold = sharp_emission(scene, camera);
    glass->sharp_emission = INFINITY;
    glass->has_sharp_bounded = scene->point_lights.count > 0;
    for (size_t i = 0; i < scene->surfaces.count; i++) {
        const Surface *surface = &scene->surfaces.items[i];
        float radiance = average(surface->emission.value);
        glass->sharp_emission = radiance > threshold ? threshold : glass->sharp_emission;
        glass->has_sharp_bounded |=
            radiance > threshold || (radiance > 0.0f && (surface->flags & SURFACE_SHADOWLESS));
    }
}

void find_sharp_lights(Compiler *compiler)
{
    Scene *scene = compiler->scene;
    const FlatScene *flat = compiler->flat;
    if (flat->glass_box_count == 0) {
        return;
    }
    scene->glass = (SmoothGlass){
        .boxes = flat->glass_boxes, .box_count = flat->glass_box_count, .sharp_emission = INFINITY};
    find_sharp_distant_lights(scene);
    if (scene->light_tree.count > LIGHT_ROOT) {
        find_sharp_bounded_lights(scene, &scene->path.camera, &scene->glass);
    }
    if (scene->glass.sharp_distant_weight > 0.0f || scene->glass.has_sharp_bounded) {
        scene->features |= FEATURE_MANIFOLDS;
    }
}

bool has_same_sharp_lights(const Scene *scene, const Camera *camera)
{
    SmoothGlass glass = scene->glass;
    if (glass.box_count > 0 && scene->light_tree.count > LIGHT_ROOT) {
        find_sharp_bounded_lights(scene, camera, &glass);
    }
    return glass.sharp_emission == scene->glass.sharp_emission &&
           glass.has_sharp_bounded == scene->glass.has_sharp_bounded;
}
