/* Point lights and spot lights. */
#pragma once

#include "kernels/features.h"
#include "kernels/light/profile.h"
#include "kernels/light/sample.h"
#include "kernels/motion/lights.h"

DEVICE float spot_falloff(const PointLight *light, Vec3 outward)
{
    float cosine = dot(light->direction, outward);
    if (cosine >= light->cos_core) {
        return 1.0f;
    }
    float x = maxf(quick_divide(cosine - light->cos_edge, light->cos_core - light->cos_edge), 0.0f);
    return x * x * (3.0f - 2.0f * x);
}

/* A profile counts as a texture, so the lean kernels leave it out. */
DEVICE bool has_profile(const PointLight *light, uint32_t features)
{
    return (features & FEATURE_TEXTURES) && light->profile != NONE;
}

/* The share of its peak intensity that a light sends this way. */
DEVICE float point_light_falloff(const Lights *lights, const PointLight *light, Vec3 outward,
                                 uint32_t features)
{
    float falloff = spot_falloff(light, outward);
    return has_profile(light, features)
               ? falloff * profile_at(lights->tables, lights->profiles + light->profile, outward)
               : falloff;
}

DEVICE LightSample point_light_sample(const Lights *lights, uint32_t index,
                                      LightSampleContext context, uint32_t features)
{
    const PointLight *light = point_light_at(lights, index, context.time, features);
    Vec3 position = point_light_position(lights, index, context.time, features);
    LightSample sample = no_light_sample();
    Vec3 offset = sub(position, context.position);
    float distance_squared = dot(offset, offset);
    if (distance_squared > 1e-30f) {
        float inv_distance = quick_inverse_sqrt(distance_squared);
        sample.direction = scale(offset, inv_distance);
        float falloff = point_light_falloff(lights, light, negate(sample.direction), features);
        sample.radiance = scale(light->intensity, falloff * square(inv_distance));
        sample.pdf = 1.0f;
        sample.is_delta = true;
        /* A light may sit exactly on a surface, which must not shadow it. Rounding grows both
         * with the ray's length and with the light's distance from the origin. */
        float shortfall = 64.0f * ULP * fmaf(max_component(abs3(position)), inv_distance, 1.0f);
        sample.target = add_scaled(position, offset, -minf(shortfall, 0.5f));
    }
    return sample;
}
