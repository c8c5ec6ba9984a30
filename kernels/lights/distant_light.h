/* Suns and skies. */
#pragma once

#include "kernels/lights/records.h"
#include "kernels/lights/sample.h"
#include "kernels/maths/basis.h"
#include "kernels/sampling/distributions.h"

/* A disc of this radiance gives the sun's irradiance to a surface that faces it. */
DEVICE Vec3 sun_radiance(const DistantLight *sun)
{
    return scale(sun->color, quick_inverse(PI * sun->versine * (2.0f - sun->versine)));
}

DEVICE bool looks_at_sun(const DistantLight *sun, Vec3 direction)
{
    Vec3 chord = sub(direction, sun->toward);
    return dot(chord, chord) < 2.0f * sun->versine;
}

/* An even sky is sampled by the receiver's cosine. */
DEVICE float sky_pdf(Receiver receiver, Vec3 direction)
{
    return has_one_side(receiver) ? maxf(dot(receiver.normal, direction), 0.0f) * INV_PI
                                  : cone_pdf(2.0f);
}

/* What a ray that leaves the scene sees of the light. */
DEVICE Vec3 distant_radiance(const DistantLight *light, Vec3 direction)
{
    if (light->kind == DISTANT_SKY) {
        return light->color;
    }
    return looks_at_sun(light, direction) ? sun_radiance(light) : splat(0.0f);
}

/* For a direction in which the light is seen. */
DEVICE float distant_pdf(const DistantLight *light, Receiver receiver, Vec3 direction)
{
    return light->kind == DISTANT_SKY ? sky_pdf(receiver, direction) : cone_pdf(light->versine);
}

DEVICE LightSample distant_sample(const DistantLight *light, Receiver receiver, Vec2 u)
{
    LightSample sample = no_light_sample();
    sample.is_distant = true;
    sample.radiance = light->color;
    if (light->kind == DISTANT_SKY) {
        sample.direction = has_one_side(receiver) ? out_of_basis(basis_around(receiver.normal),
                                                                 sample_cosine_hemisphere(u))
                                                  : sample_cone(u, 2.0f);
        sample.pdf = sky_pdf(receiver, sample.direction);
    } else if (light->versine > 0.0f) {
        sample.direction =
            out_of_basis(basis_around(light->toward), sample_cone(u, light->versine));
        sample.radiance = sun_radiance(light);
        sample.pdf = cone_pdf(light->versine);
    } else {
        sample.direction = light->toward;
        sample.pdf = 1.0f;
        sample.is_sharp = true;
    }
    return sample;
}

/* A sun that has set for this receiver gets no samples. */
DEVICE float distant_weight(const DistantLight *light, Receiver receiver)
{
    float sine_squared = light->versine * (2.0f - light->versine);
    float height = dot(receiver.normal, light->toward);
    bool has_set = light->kind == DISTANT_SUN && height < 0.0f && square(height) >= sine_squared;
    return has_set ? 0.0f : light->weight;
}
