/* The light sampler: chooses a light and samples it, and gives the pdf of that for MIS. */
#pragma once

#include "kernels/light/area_light.h"
#include "kernels/light/distant_light.h"
#include "kernels/light/point_light.h"
#include "kernels/light/tree.h"

/* How light samples are divided. Distant and bounded lights get half each when there are
 * both, since only shadow rays could tell which matter: a bright sun says nothing of a cellar. */
typedef struct {
    float distant_share;
    float distant_total; /* of the weights */
} LightShares;

DEVICE LightShares light_shares(const Lights *lights, LightSampleContext context)
{
    LightShares shares = {0.0f, 0.0f};
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        shares.distant_total += distant_weight(lights->distant + i, context);
    }
    if (shares.distant_total > 0.0f) {
        shares.distant_share = lights->tree ? 0.5f : 1.0f;
    }
    return shares;
}

DEVICE float distant_probability(LightShares shares, const DistantLight *light,
                                 LightSampleContext context)
{
    float weight = distant_weight(light, context);
    return weight > 0.0f ? shares.distant_share * quick_divide(weight, shares.distant_total) : 0.0f;
}

DEVICE const DistantLight *choose_distant(const Lights *lights, LightSampleContext context,
                                          float pick)
{
    const DistantLight *chosen = lights->distant;
    for (uint32_t i = 0; i < lights->distant_count && pick >= 0.0f; i++) {
        float weight = distant_weight(lights->distant + i, context);
        chosen = weight > 0.0f ? lights->distant + i : chosen;
        pick -= weight;
    }
    return chosen;
}

DEVICE LightSample sample_lights(const SceneView *scene, LightSampleContext context, LightDraw draw,
                                 uint32_t features)
{
    const Lights *lights = &scene->lights;
    LightShares shares = light_shares(lights, context);
    LightSample sample = no_light_sample();
    if (choose(&draw.choice, shares.distant_share)) {
        const DistantLight *light =
            choose_distant(lights, context, draw.choice * shares.distant_total);
        sample = distant_sample(scene, light, context, draw.point, features);
        sample.pdf *= distant_probability(shares, light, context);
    } else if (lights->tree) {
        LightChoice choice = light_tree_sample(lights->tree, context, draw.choice, draw.seed);
        if (choice.light == NONE) {
            return sample;
        }
        const Light *light = lights->bounded + choice.light;
        sample = light->kind == LIGHT_POINT
                     ? point_light_sample(lights, light->index, context, features)
                     : area_light_sample(scene, light, context, draw, features);
        sample.pdf *= choice.probability * (1.0f - shares.distant_share);
    }
    return sample;
}

/* The density with which sample_lights gives a hit on an emitting surface. */
DEVICE float emitter_pdf(const SceneView *scene, Hit hit, const Surface *surface,
                         LightSampleContext context, Vec3 direction, uint32_t features)
{
    const Lights *lights = &scene->lights;
    uint32_t light = scene->instances[hit.instance].first_light + surface->first_light +
                     (hit.primitive - surface->first_primitive);
    uint32_t node = lights->bounded[light].node;
    if (node == NONE) {
        return 0.0f;
    }
    return (1.0f - light_shares(lights, context).distant_share) *
           light_tree_pmf(lights->tree, context, node) *
           area_light_pdf(scene, hit, surface, context, direction, features);
}
