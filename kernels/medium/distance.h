/* Transmittance and distance sampling in a homogeneous medium. */
#pragma once

#include "kernels/medium/volume.h"

DEVICE bool is_vacuum(const Medium *medium)
{
    return max_component(add(medium->absorption, medium->scattering)) == 0.0f;
}

/* exp(-coefficient distance), even for no coefficient and an infinite distance. */
DEVICE Vec3 beer_lambert(Vec3 coefficient, float distance)
{
    Vec3 depth = scale(coefficient, -minf(distance, 1e30f));
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}

DEVICE Vec3 transmittance(const Medium *medium, float distance)
{
    return beer_lambert(add(medium->absorption, medium->scattering), distance);
}

typedef struct {
    bool scatters;  /* before t_max */
    float distance; /* to that event, or else t_max */
    Vec3 weight;
} DistanceSample;

/* The distance is drawn from the scattering alone, so a medium that only absorbs adds no noise. The
 * channel is chosen in proportion to the path's throughput, and the pdf is that over all three
 * channels (one-sample MIS), which bounds the weights. */
DEVICE DistanceSample sample_distance(const Medium *medium, Vec3 throughput, float t_max, Vec2 u)
{
    Vec3 probabilities = scale(throughput, quick_inverse(3.0f * average(throughput)));
    uint32_t channel = u.x < probabilities.x ? 0 : u.x < probabilities.x + probabilities.y ? 1 : 2;
    float distance = quick_divide(-logf(1.0f - u.y), component(medium->scattering, channel));
    DistanceSample sample;
    sample.scatters = distance < t_max;
    sample.distance = sample.scatters ? distance : t_max;
    Vec3 density = beer_lambert(medium->scattering, sample.distance);
    density = sample.scatters ? mul(density, medium->scattering) : density;
    float pdf = dot(probabilities, density);
    sample.weight = scale(mul(density, beer_lambert(medium->absorption, sample.distance)),
                          pdf > 1e-37f ? quick_inverse(pdf) : 0.0f);
    return sample;
}
