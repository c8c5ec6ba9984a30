/* A ray's flight through a homogeneous medium. */
#pragma once

#include "kernels/medium/volume.h"

DEVICE bool is_clear(const Medium *medium)
{
    return max_component(add(medium->absorption, medium->scattering)) == 0.0f;
}

/* exp(-coefficient distance), even for no coefficient and an infinite distance. */
DEVICE Vec3 fade(Vec3 coefficient, float distance)
{
    Vec3 depth = scale(coefficient, -minf(distance, 1e30f));
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}

DEVICE Vec3 transmittance(const Medium *medium, float distance)
{
    return fade(add(medium->absorption, medium->scattering), distance);
}

typedef struct {
    bool scatters;  /* before it has gone the whole way */
    float distance; /* that it goes */
    Vec3 weight;
} DistanceSample;

/* The distance is drawn from the scattering alone, so a medium that only absorbs adds no noise. The
 * colour that it is drawn for is chosen by the path's throughput, and the weight is divided by the
 * density over all three, so no colour's weight can run away. */
DEVICE DistanceSample sample_distance(const Medium *medium, Vec3 throughput, float limit, Vec2 u)
{
    Vec3 chances = scale(throughput, quick_inverse(3.0f * average(throughput)));
    uint32_t channel = u.x < chances.x ? 0 : u.x < chances.x + chances.y ? 1 : 2;
    float distance = quick_divide(-logf(1.0f - u.y), component(medium->scattering, channel));
    DistanceSample flight;
    flight.scatters = distance < limit;
    flight.distance = flight.scatters ? distance : limit;
    Vec3 density = fade(medium->scattering, flight.distance);
    density = flight.scatters ? mul(density, medium->scattering) : density;
    float pdf = dot(chances, density);
    flight.weight = scale(mul(density, fade(medium->absorption, flight.distance)),
                          pdf > 1e-37f ? quick_inverse(pdf) : 0.0f);
    return flight;
}
