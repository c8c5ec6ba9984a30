/* The passes that a light guide is learnt from; see src/render/light_guide. Each path and probe has
 * places of its own to write to, so nothing depends on how they are batched. */
#pragma once

#include "kernels/bsdf/ggx.h"
#include "kernels/film/accumulate.h"
#include "kernels/light/lights.h"
#include "kernels/wavefront/generate.h"

/* Among the paths of all the batches, each of which has every sample of its pixels. */
DEVICE uint32_t survey_index(const Wave *wave, uint32_t number)
{
    return wave->batch.first_pixel * wave->batch.sample_count + number;
}

/* For each survivor of a round: records where it has just taken a light sample, if it has. */
DEVICE void record_survey_point(const Wave *wave, uint32_t slot)
{
    Path path = load_path(&wave->survivors, slot, 0);
    PackedLightContext context = wave->survivors.light_context[slot];
    if (path.pdf > 0.0f && context.distance_back == 0.0f) {
        SurveyPoint point = {{path.origin, unpack_direction(context.normal), 0}, 1};
        wave->survey.points[survey_index(wave, path.number) * SURVEY_BOUNCES + path.bounces - 1] =
            point;
    }
}

/* For each path of a finished batch. */
DEVICE void record_survey_radiance(const Wave *wave, uint32_t number)
{
    uint32_t count = wave->settings.accumulators;
    wave->survey.results[survey_index(wave, number)] =
        average(sum_accumulators(wave->accumulators + (size_t)number * count, count));
}

typedef struct {
    Vec3 origin;
    Vec3 direction;
    float distance;
    float radiance;
} Probe;

/* Roughly that of a white surface in the open. */
DEVICE float outdoor_radiance(const Lights *lights)
{
    float sum = 0.0f;
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        const DistantLight *light = lights->distant + i;
        sum += light->kind == DISTANT_SKY ? average(light->color) : INV_PI * light->weight;
    }
    return sum;
}

/* Makes a probe end just outside a portal. One that looks in finds nothing. */
DEVICE Probe portal_probe(const Lights *lights, uint32_t source, Probe probe, float view_factor)
{
    const Portal *portal = lights->guide.portals + (source - lights->guide.first_portal);
    Vec3 outward = cross(portal->across, portal->along);
    float cosine = dot(probe.direction, outward);
    if (cosine > 0.0f) {
        probe.distance = 1.01f * dot(sub(portal->center, probe.origin), outward) / cosine;
        probe.radiance = view_factor * outdoor_radiance(lights);
    }
    return probe;
}

/* The scene's guide has one cell, which shares its first sample evenly among the sources. The
 * radiance is what a white matte surface would get by MIS if each had a rate of 1. */
DEVICE Probe source_probe(const Wave *wave, uint32_t index, uint32_t features)
{
    const LightGuide *guide = &wave->scene.lights.guide;
    uint32_t source = index % fallback_source(guide);
    uint32_t point = index / fallback_source(guide);
    LightSampleContext context = wave->survey.points[point].context;
    Sampler sampler = sampler_for(wave->settings.seed, source, point);
    float rate = source_rate(guide->cdfs, source);
    float within = minf(sample_pair(sampler, 0).x, 0.9999f);
    LightDraw draw = {((float)source + within) * rate, sample_pair(sampler, 1),
                      sample_bits(sampler, 2), 0};
    LightSample light = sample_lights(&wave->scene, context, draw, features);
    float matte = sky_pdf(context, light.direction);
    Probe probe = {context.position, vec3(0.0f, 0.0f, 1.0f), 0.0f, 0.0f};
    bool is_portal = source - guide->first_portal < guide->portal_count;
    if (!(light.pdf > 0.0f && matte > 0.0f)) {
        return probe;
    }
    float pdf = light.pdf / rate;
    probe.direction = light.direction;
    if (wave->survey.probe_kind == PROBE_PORTALS) {
        return is_portal ? portal_probe(&wave->scene.lights, source, probe, matte / pdf) : probe;
    }
    float weight = light.is_delta ? 1.0f : power_heuristic(pdf, matte);
    probe.distance =
        light.is_distant ? INFINITY : 0.999f * length(sub(light.target, context.position));
    probe.radiance = average(finite_radiance(scale(light.radiance, weight * matte / pdf)));
    /* The result's sign must tell whether a portal is blocked, even toward a black sky. */
    probe.radiance = maxf(probe.radiance, is_portal ? 1e-20f : 0.0f);
    return probe;
}

DEVICE Probe nth_probe(const Wave *wave, uint32_t index, uint32_t features)
{
    const Survey *survey = &wave->survey;
    if (survey->probe_kind == PROBE_SOURCES || survey->probe_kind == PROBE_PORTALS) {
        return source_probe(wave, index, features);
    }
    LightSampleContext from = survey->points[index % survey->point_count].context;
    Probe probe = {from.position, from.normal, INFINITY, 1.0f};
    if (survey->probe_kind == PROBE_HEMISPHERE) {
        probe.direction = hemisphere_probe(survey, wave->settings.seed, index);
    }
    return probe;
}

/* For each fresh probe. It keeps the distance that is left in its pdf. Its bounces start at 1,
 * since 0 would mark a camera ray. */
DEVICE void generate_probe(const Wave *wave, uint32_t i, uint32_t features)
{
    const WaveCounts *counts = wave->counts;
    uint32_t number = fresh_number(wave, i);
    Probe probe = nth_probe(wave, survey_index(wave, number), features);
    wave->survey.results[survey_index(wave, number)] = probe.radiance;
    Path path = fresh_path(number, probe.origin, probe.direction);
    path.bounces = 1;
    path.pdf = probe.distance;
    store_path(&wave->paths, counts->paths - counts->fresh + i, &path, 0);
}

DEVICE bool lets_probe_pass(const Material *material, uint32_t probe_kind)
{
    bool is_principled = material->kind == BSDF_PRINCIPLED || material->kind == MATERIAL_EXTENDED;
    bool is_glass =
        material->kind == BSDF_GLASS || (is_principled && material->transmission > 0.0f);
    bool may_be_smooth =
        ggx_is_delta(material->roughness.value) || material->roughness.texture != NONE;
    bool passes_shadow_rays = (material->flags & MATERIAL_THIN) && may_be_smooth;
    return material->kind == MATERIAL_INVISIBLE ||
           (is_glass && (passes_shadow_rays || probe_kind != PROBE_SOURCES));
}

/* For each probe of the round. */
DEVICE void advance_probe(const Wave *wave, uint32_t slot, uint32_t features)
{
    const uint32_t max_steps = 16;
    const SceneView *scene = &wave->scene;
    Hit hit = load_hit(&wave->hits, slot, features);
    Path path = load_path(&wave->paths, slot, 0);
    if (hit.primitive == NONE || hit.t >= path.pdf) {
        return;
    }
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, features);
    uint32_t material = material_of_hit(scene, interaction.surface, hit,
                                        ray_seed(wave, path.number, path.steps), features);
    if (lets_probe_pass(scene->materials + material, wave->survey.probe_kind) &&
        path.steps < max_steps) {
        path.origin = offset_ray_origin(interaction.point, path.direction);
        path.pdf -= hit.t;
        continue_path(wave, &path, no_light_context(), 0);
        return;
    }
    uint32_t index = survey_index(wave, path.number);
    wave->survey.results[index] = -wave->survey.results[index];
    if (wave->survey.probe_kind == PROBE_RAYS) {
        LightSampleContext found = {interaction.point.position, interaction.point.normal, 0};
        wave->survey.points[index].context = found;
    }
}
