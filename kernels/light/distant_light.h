/* Lights at infinity: suns, uniform skies and environment maps. */
#pragma once

#include "kernels/light/environment_map.h"
#include "kernels/light/sample.h"
#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"
#include "kernels/scene.h"

/* A disc of this radiance gives the sun's irradiance to a surface that faces it. */
DEVICE Vec3 sun_radiance(const DistantLight *sun)
{
    return scale(sun->color, quick_inverse(PI * sun->versine * (2.0f - sun->versine)));
}

DEVICE bool is_in_sun_disk(const DistantLight *sun, Vec3 direction)
{
    Vec3 chord = sub(direction, sun->toward);
    return dot(chord, chord) < 2.0f * sun->versine;
}

/* A sun that sets is cut off by its sky's horizon. Such a sky is always a map. */
DEVICE Vec3 visible_sun_radiance(const DistantLight *sun, Vec3 direction, uint32_t features)
{
    bool is_hidden = (features & FEATURE_TEXTURES) && dot(sun->zenith, direction) < 0.0f;
    return is_hidden ? broadcast(0.0f) : sun_radiance(sun);
}

/* A uniform sky is sampled by the cosine at the lit point. */
DEVICE float sky_pdf(LightSampleContext context, Vec3 direction)
{
    return has_normal(context) ? maxf(dot(context.normal, direction), 0.0f) * INV_PI
                               : cone_pdf(2.0f);
}

DEVICE bool has_map(const DistantLight *light, uint32_t features)
{
    return (features & FEATURE_TEXTURES) && light->kind == DISTANT_MAP;
}

/* What a ray that leaves the scene sees of a light. */
typedef struct {
    Vec3 radiance;
    float pdf; /* with which distant_sample gives its direction */
} DistantEval;

DEVICE DistantEval distant_eval(const SceneView *scene, const DistantLight *light,
                                LightSampleContext context, Vec3 direction, uint32_t features)
{
    DistantEval eval = {broadcast(0.0f), 0.0f};
    if (has_map(light, features)) {
        Vec3 local = to_local(light->map.axes, direction);
        Vec2 uv = equirectangular_uv(local);
        eval.radiance =
            mul(light->color, environment_map_radiance(scene, &light->map, uv, local, features));
        eval.pdf = environment_map_pdf(scene->lights.tables, &light->map, uv, local);
    } else if (light->kind == DISTANT_SKY) {
        eval.radiance = light->color;
        eval.pdf = sky_pdf(context, direction);
    } else if (is_in_sun_disk(light, direction)) {
        eval.radiance = visible_sun_radiance(light, direction, features);
        eval.pdf = cone_pdf(light->versine);
    }
    return eval;
}

DEVICE LightSample sun_sample(const DistantLight *sun, Vec2 u, uint32_t features)
{
    LightSample sample = no_light_sample();
    sample.is_distant = true;
    if (sun->versine > 0.0f) {
        sample.direction = from_local(basis_from_normal(sun->toward), sample_cone(u, sun->versine));
        sample.radiance = visible_sun_radiance(sun, sample.direction, features);
        sample.pdf = cone_pdf(sun->versine);
    } else {
        sample.direction = sun->toward;
        sample.radiance = sun->color;
        sample.pdf = 1.0f;
        sample.is_delta = true;
    }
    return sample;
}

DEVICE LightSample distant_sample(const SceneView *scene, const DistantLight *light,
                                  LightSampleContext context, Vec2 u, uint32_t features)
{
    LightSample sample = no_light_sample();
    sample.is_distant = true;
    sample.radiance = light->color;
    if (has_map(light, features)) {
        EnvironmentMapSample on_map = environment_map_sample(scene->lights.tables, &light->map, u);
        Vec3 texel =
            environment_map_radiance(scene, &light->map, on_map.uv, on_map.direction, features);
        sample.direction = from_local(light->map.axes, on_map.direction);
        sample.radiance = mul(light->color, texel);
        sample.pdf = on_map.pdf;
    } else if (light->kind == DISTANT_SKY) {
        sample.direction = has_normal(context) ? from_local(basis_from_normal(context.normal),
                                                            sample_cosine_hemisphere(u))
                                               : sample_cone(u, 2.0f);
        sample.pdf = sky_pdf(context, sample.direction);
    } else {
        sample = sun_sample(light, u, features);
    }
    return sample;
}

DEVICE float distant_weight(const DistantLight *light, LightSampleContext context)
{
    float sine_squared = light->versine * (2.0f - light->versine);
    float height = dot(context.normal, light->toward);
    bool has_set = light->kind == DISTANT_SUN && height < 0.0f && square(height) >= sine_squared;
    return has_set ? light->weight_below_horizon : light->weight;
}
