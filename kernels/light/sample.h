/* What every light is asked, and answers with. */
#pragma once

#include "kernels/math/vector.h"

/* The point that is to be lit. */
typedef struct {
    Vec3 position;
    Vec3 normal; /* only light from this side counts; zero if all does */
} LightSampleContext;

/* The random numbers of a light sample. */
typedef struct {
    float choice;
    Vec2 point;
    uint32_t noise;
} LightDraw;

typedef struct {
    Vec3 direction; /* toward the light, of unit length */
    Vec3 radiance;  /* for a sharp light, the irradiance */
    float pdf; /* per solid angle, or for a sharp light a probability; 0 if there is no sample */
    bool is_delta; /* a point or a direction, which no scattered ray can find */
    bool is_distant;
    Vec3 target; /* where the shadow ray ends, unless the light is distant */
} LightSample;

DEVICE LightSample no_light_sample(void)
{
    LightSample sample = {{0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, 0.0f}, 0.0f, false, false,
                          {0.0f, 0.0f, 0.0f}};
    return sample;
}

DEVICE bool has_one_side(LightSampleContext receiver)
{
    return dot(receiver.normal, receiver.normal) > 0.0f;
}
