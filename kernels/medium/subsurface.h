/* The medium of a subsurface random walk, from the colour that the surface is to have. */
#pragma once

#include "kernels/medium/volume.h"

/* The single-scattering albedo at which a half-space reflects `color` of diffuse light. It inverts
 * the fit color = (1 - s) (1 - 0.139 s) / (1 + 1.17 s), where s^2 = 1 - albedo, of van de Hulst,
 * "Multiple Light Scattering", 1980. */
DEVICE float single_scattering_albedo(float color)
{
    float half_b = 0.5f * fmaf(1.17f, color, 1.139f);
    float s =
        quick_divide(1.0f - color, half_b + quick_sqrt(fmaf(0.139f, color - 1.0f, square(half_b))));
    return maxf(fmaf(-s, s, 1.0f), 0.0f);
}

/* `radius` is the mean free path, and is above 0. */
DEVICE Medium subsurface_medium(Vec3 color, Vec3 radius)
{
    Vec3 albedo = vec3(single_scattering_albedo(color.x), single_scattering_albedo(color.y),
                       single_scattering_albedo(color.z));
    Vec3 extinction = inverse3(radius);
    Medium medium = {mul(sub(broadcast(1.0f), albedo), extinction), mul(albedo, extinction), 0.0f};
    return medium;
}
