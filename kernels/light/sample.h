/* The inputs and the result of sampling a light. */
#pragma once

#include "kernels/math/vector.h"

/* The point that is to be lit. */
typedef struct {
    Vec3 position;
    Vec3 normal;   /* only light from this side counts; zero if all does */
    uint32_t time; /* its path's; see kernels/motion/records.h */
} LightSampleContext;

/* The random numbers of a light sample. */
typedef struct {
    float choice;
    Vec2 point;
    uint32_t seed;
    uint32_t sample_index; /* among the light samples of one bounce */
} LightDraw;

typedef struct {
    Vec3 direction; /* toward the light, of unit length */
    Vec3 radiance;  /* for a point or a direction, the irradiance */
    float pdf; /* per solid angle, or for a delta light a probability; 0 if there is no sample */
    bool is_delta; /* no BSDF sample can hit it: a point, a direction, or a shadowless shape */
    bool is_distant;
    Vec3 target; /* where the shadow ray ends, unless the light is distant */
} LightSample;

DEVICE LightSample no_light_sample(void)
{
    LightSample sample = {{0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, 0.0f}, 0.0f, false, false,
                          {0.0f, 0.0f, 0.0f}};
    return sample;
}

DEVICE LightSampleContext at_time(LightSampleContext context, uint32_t time)
{
    context.time = time;
    return context;
}

DEVICE bool has_normal(LightSampleContext context)
{
    return dot(context.normal, context.normal) > 0.0f;
}
