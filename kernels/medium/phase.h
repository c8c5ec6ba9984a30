/* How a medium scatters: the phase function of Henyey and Greenstein, "Diffuse Radiation in the
 * Galaxy", 1941. `anisotropy` is the mean cosine of the turn, so positive values scatter forward,
 * with wi near -wo. Directions may be in any frame.
 *
 * The formulas use 1 - cos(turn), not the cosine, which keeps narrow peaks accurate. */
#pragma once

#include "kernels/bsdf/scatter.h"
#include "kernels/math/basis.h"
#include "kernels/sampling/distributions.h"

/* At 1 the peak would have no width. */
DEVICE float phase_strength(float anisotropy)
{
    return minf(fabsf(anisotropy), 0.9999f);
}

DEVICE Vec3 phase_peak(float anisotropy, Vec3 wo)
{
    return anisotropy < 0.0f ? wo : negate(wo);
}

DEVICE BsdfEval phase_eval(float anisotropy, Vec3 wo, Vec3 wi)
{
    float g = phase_strength(anisotropy);
    Vec3 chord = sub(wi, phase_peak(anisotropy, wo));
    float falloff = quick_inverse_sqrt(fmaf(g, dot(chord, chord), square(1.0f - g)));
    float pdf = (0.25f * INV_PI) * (1.0f - g) * (1.0f + g) * falloff * square(falloff);
    BsdfEval result = {broadcast(pdf), pdf};
    return result;
}

/* The inverse of the distribution, arranged so that it does not divide by the anisotropy. */
DEVICE BsdfSample phase_sample(float anisotropy, Vec3 wo, Vec2 u)
{
    float g = phase_strength(anisotropy);
    float ratio = quick_divide(1.0f - g, fmaf(2.0f * g, u.x, 1.0f - g));
    float share_of_sphere = (1.0f - u.x) * fmaf(g, u.x, 1.0f) * square(ratio);
    Vec3 local = sample_cone(vec2(share_of_sphere, u.y), 2.0f);
    Vec3 wi = from_local(basis_from_normal(phase_peak(anisotropy, wo)), local);
    BsdfSample sample = {wi, broadcast(1.0f), phase_eval(anisotropy, wo, wi).pdf,
                         SCATTER_REFLECTION};
    return sample;
}
