/* Lights without size. */
#pragma once

#include "kernels/lights/records.h"
#include "kernels/lights/sample.h"

DEVICE LightSample point_light_sample(const PointLight *light, Receiver receiver)
{
    LightSample sample = no_light_sample();
    Vec3 offset = sub(light->position, receiver.position);
    float distance_squared = dot(offset, offset);
    if (distance_squared > 1e-30f) {
        float per_distance = quick_inverse_sqrt(distance_squared);
        sample.direction = scale(offset, per_distance);
        sample.radiance = scale(light->intensity, square(per_distance));
        sample.pdf = 1.0f;
        sample.is_sharp = true;
        /* A light may sit exactly on a surface, which must not shadow it. */
        sample.target = add_scaled(light->position, offset, -64.0f * ULP);
    }
    return sample;
}
