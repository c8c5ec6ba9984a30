/* KHR_materials_dispersion, in RGB. A path that meets such glass goes on in one channel, with one
 * of the wavelengths that the channel sees. Given the same random numbers, every later refraction
 * finds that channel and wavelength again, so the path need not store them. */
#pragma once

#include "kernels/bsdf/parameters.h"
#include "kernels/sampling/distributions.h"

/* In nanometres. Each channel's response is a triangle around about the peak of sRGB's, and they
 * overlap, so a rainbow has no gaps. */
DEVICE float sample_wavelength(uint32_t channel, float u)
{
    const float half_width = 65.0f;
    return fmaf(sample_tent(u), half_width, component(vec3(610.0f, 540.0f, 465.0f), channel));
}

/* Cauchy's formula through `ior` at the d line, for an Abbe number of 20 / dispersion. The index
 * never crosses 1. */
DEVICE float dispersed_ior(float ior, float dispersion, float wavelength)
{
    float spread = quick_divide(523655.0f, square(wavelength)) - 1.5168f;
    return fmaf(ior - 1.0f, clampf(fmaf(0.05f * dispersion, spread, 1.0f), 0.0f, 4.0f), 1.0f);
}

DEVICE bool disperses(const Bsdf *bsdf)
{
    return bsdf->dispersion > 0.0f && has_glass(bsdf) && !bsdf->thin;
}

/* `ior` is the solid's own index. The channel is chosen in proportion to the path's throughput.
 * Gives a factor for that, which keeps only the one channel. Fresnel's term depends on the index,
 * so the factor holds for reflection too. */
DEVICE Vec3 disperse(Bsdf *bsdf, float ior, Vec3 throughput, Vec2 u)
{
    Vec3 shares = channel_probabilities(throughput);
    uint32_t channel = choose_channel(shares, u.x);
    float own = maxf(dispersed_ior(ior, bsdf->dispersion, sample_wavelength(channel, u.y)), 0.25f);
    bsdf->eta *= bsdf->is_inside ? quick_divide(ior, own) : quick_divide(own, ior);
    float weight = quick_inverse(maxf(component(shares, channel), 1e-20f));
    return vec3(channel == 0 ? weight : 0.0f, channel == 1 ? weight : 0.0f,
                channel == 2 ? weight : 0.0f);
}
