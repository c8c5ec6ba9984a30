/* The light sampler: chooses a light and samples it, and gives the pdf of that for MIS. The choice
 * is the light guide's if the scene has one, and else by what the lights would give unshadowed. */
#pragma once

#include "kernels/light/area_light.h"
#include "kernels/light/distant_light.h"
#include "kernels/light/guide.h"
#include "kernels/light/point_light.h"
#include "kernels/light/tree.h"

/* How unguided samples are divided. Distant and bounded lights get half each when there are both,
 * since only shadow rays could tell which matter: a bright sun says nothing of a cellar. */
typedef struct {
    float distant_share;
    float distant_total;         /* of the weights */
    const uint32_t *cdfs;        /* of the point's cell, if there is a guide */
    const DistantLight *distant; /* at the point's time */
} LightShares;

DEVICE LightShares light_shares(const Lights *lights, LightSampleContext context, uint32_t features)
{
    LightShares shares = {0.0f, 0.0f, NULL, distant_lights_at(lights, context.time, features)};
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        shares.distant_total += distant_weight(shares.distant + i, context);
    }
    if (shares.distant_total > 0.0f) {
        shares.distant_share = lights->tree ? 0.5f : 1.0f;
    }
    if (features & FEATURE_LIGHT_GUIDE) {
        shares.cdfs = lights->guide.cdfs + cell_offset(&lights->guide, context);
    }
    return shares;
}

/* A bounce must take them all, since each has lights of its own. */
DEVICE uint32_t light_samples_per_bounce(uint32_t features)
{
    return features & FEATURE_LIGHT_GUIDE ? 2 : 1;
}

/* The probability that the guide chooses a source directly. */
DEVICE float guided_rate(LightShares shares, uint32_t source, uint32_t features)
{
    return features & FEATURE_LIGHT_GUIDE ? source_rate(shares.cdfs, source) : 0.0f;
}

/* The probability of an unguided choice. */
DEVICE float unguided_rate(const Lights *lights, LightShares shares, uint32_t features)
{
    return features & FEATURE_LIGHT_GUIDE
               ? source_rate(shares.cdfs, fallback_source(&lights->guide))
               : 1.0f;
}

/* The density with which a bounce's light samples give a direction toward distant light `index`,
 * whose own density for it is `own_pdf`. `sampled` is as for portals_pdf. */
DEVICE float distant_pdf(const Lights *lights, LightShares shares, LightSampleContext context,
                         uint32_t index, Vec3 direction, float own_pdf, uint32_t sampled,
                         uint32_t features)
{
    float rate = guided_rate(shares, index, features);
    float weight = distant_weight(shares.distant + index, context);
    if (rate == 0.0f && weight > 0.0f) {
        rate = unguided_rate(lights, shares, features) * shares.distant_share *
               quick_divide(weight, shares.distant_total);
    }
    if ((features & FEATURE_LIGHT_GUIDE) && index == lights->guide.sky) {
        return fmaf(own_pdf, rate,
                    portals_pdf(&lights->guide, shares.cdfs, context.position, direction, sampled));
    }
    return own_pdf * rate;
}

/* Where a light sample is to come from. At most one of the first two is not NONE. */
typedef struct {
    uint32_t distant;
    uint32_t node;     /* of the light tree, below which a light is yet to be chosen */
    float probability; /* of that node */
    uint32_t source;   /* the guide's; NONE if the choice was unguided */
} SourceChoice;

DEVICE uint32_t choose_distant(const Lights *lights, LightShares shares, LightSampleContext context,
                               float u)
{
    float pick = u * shares.distant_total;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < lights->distant_count && pick >= 0.0f; i++) {
        float weight = distant_weight(shares.distant + i, context);
        chosen = weight > 0.0f ? i : chosen;
        pick -= weight;
    }
    return chosen;
}

DEVICE SourceChoice unguided_choice(const Lights *lights, LightShares shares,
                                    LightSampleContext context, float *u, uint32_t features)
{
    SourceChoice choice = {NONE, NONE, 0.0f, NONE};
    if (choose(u, shares.distant_share)) {
        choice.distant = choose_distant(lights, shares, context, *u);
    } else if (lights->tree) {
        choice.node = LIGHT_ROOT;
        choice.probability =
            unguided_rate(lights, shares, features) * (1.0f - shares.distant_share);
    }
    return choice;
}

DEVICE SourceChoice choose_light_source(const Lights *lights, LightShares shares,
                                        LightSampleContext context, LightDraw *draw,
                                        uint32_t features)
{
    if (!(features & FEATURE_LIGHT_GUIDE)) {
        return unguided_choice(lights, shares, context, &draw->choice, features);
    }
    const LightGuide *guide = &lights->guide;
    uint32_t source = choose_source(guide, shares.cdfs, draw->sample_index, &draw->choice);
    SourceChoice choice = {NONE, NONE, 0.0f, source};
    if (source < first_cluster_source(guide)) {
        choice.distant = source < guide->first_portal ? source : guide->sky;
    } else if (source < fallback_source(guide)) {
        choice.node = guide->clusters[source - first_cluster_source(guide)].root;
        choice.probability = source_rate(shares.cdfs, source);
    } else if (source != NONE) {
        choice = unguided_choice(lights, shares, context, &draw->choice, features);
    }
    return choice;
}

/* The guide's source that holds a leaf of the light tree. */
DEVICE uint32_t source_of_leaf(const Lights *lights, uint32_t leaf, uint32_t features)
{
    return features & FEATURE_LIGHT_GUIDE
               ? first_cluster_source(&lights->guide) + cluster_of(&lights->guide, leaf)
               : NONE;
}

DEVICE LightSample sample_through_portal(const SceneView *scene, uint32_t source,
                                         LightSampleContext context, Vec2 u, uint32_t features)
{
    const LightGuide *guide = &scene->lights.guide;
    LightSample sample = no_light_sample();
    sample.is_distant = true;
    sample.direction =
        portal_sample(guide->portals + (source - guide->first_portal), context.position, u);
    DistantEval sky =
        distant_eval(scene, distant_lights_at(&scene->lights, context.time, features) + guide->sky,
                     context, sample.direction, features);
    sample.radiance = sky.radiance;
    sample.pdf = sky.pdf;
    return sample;
}

DEVICE LightSample sample_distant_light(const SceneView *scene, LightShares shares,
                                        LightSampleContext context, SourceChoice choice, Vec2 u,
                                        uint32_t features)
{
    const Lights *lights = &scene->lights;
    if (choice.source == NONE && guided_rate(shares, choice.distant, features) > 0.0f) {
        return no_light_sample();
    }
    bool is_portal = (features & FEATURE_LIGHT_GUIDE) && choice.source != NONE &&
                     choice.source != choice.distant;
    LightSample sample =
        is_portal ? sample_through_portal(scene, choice.source, context, u, features)
                  : distant_sample(scene, shares.distant + choice.distant, context, u, features);
    sample.pdf = distant_pdf(lights, shares, context, choice.distant, sample.direction, sample.pdf,
                             choice.source, features);
    return sample;
}

DEVICE LightSample sample_bounded_light(const SceneView *scene, LightShares shares,
                                        LightSampleContext context, SourceChoice from,
                                        LightDraw draw, uint32_t features)
{
    const Lights *lights = &scene->lights;
    LightChoice choice = light_tree_sample(lights->tree, from.node, from.probability, context,
                                           draw.choice, draw.seed);
    if (choice.light == NONE) {
        return no_light_sample();
    }
    const Light *light = lights->bounded + choice.light;
    if (from.source == NONE &&
        guided_rate(shares, source_of_leaf(lights, light->node, features), features) > 0.0f) {
        return no_light_sample();
    }
    LightSample sample = light->kind == LIGHT_POINT
                             ? point_light_sample(lights, light->index, context, features)
                             : area_light_sample(scene, light, context, draw, features);
    sample.pdf *= choice.probability;
    return sample;
}

/* One of a bounce's light samples. Its pdf is the sum over all of them. */
DEVICE LightSample sample_lights(const SceneView *scene, LightSampleContext context, LightDraw draw,
                                 uint32_t features)
{
    LightShares shares = light_shares(&scene->lights, context, features);
    SourceChoice choice = choose_light_source(&scene->lights, shares, context, &draw, features);
    if (choice.distant != NONE) {
        return sample_distant_light(scene, shares, context, choice, draw.point, features);
    }
    if (choice.node != NONE) {
        return sample_bounded_light(scene, shares, context, choice, draw, features);
    }
    return no_light_sample();
}

/* The probability that one of a bounce's light samples chooses a leaf of the light tree. */
DEVICE float leaf_probability(const Lights *lights, LightSampleContext context, uint32_t leaf,
                              uint32_t features)
{
    LightShares shares = light_shares(lights, context, features);
    uint32_t source = source_of_leaf(lights, leaf, features);
    float rate = guided_rate(shares, source, features);
    uint32_t root = LIGHT_ROOT;
    if (rate > 0.0f) {
        root = lights->guide.clusters[source - first_cluster_source(&lights->guide)].root;
    } else {
        rate = unguided_rate(lights, shares, features) * (1.0f - shares.distant_share);
    }
    return rate * light_tree_pmf(lights->tree, root, context, leaf);
}

/* The density with which a bounce's light samples give a hit on an emitting surface. */
DEVICE float emitter_pdf(const SceneView *scene, Hit hit, const Surface *surface,
                         LightSampleContext context, Vec3 direction, uint32_t features)
{
    const Lights *lights = &scene->lights;
    const Light *light = lights->bounded + instance_of(scene, hit.instance, features)->first_light +
                         surface->first_light + (hit.primitive - surface->first_primitive);
    if (light->node == NONE) {
        return 0.0f;
    }
    return leaf_probability(lights, context, light->node, features) *
           area_light_pdf(scene, light, hit, surface, context, direction, features);
}
