/* Lambertian reflection. */
#pragma once

#include "kernels/bsdf/scatter.h"
#include "kernels/sampling/distributions.h"

DEVICE BsdfEval diffuse_eval(Vec3 color, Vec3 wi)
{
    float pdf = maxf(wi.z, 0.0f) * INV_PI;
    BsdfEval result = {scale(color, pdf), pdf};
    return result;
}

DEVICE BsdfSample diffuse_sample(Vec3 color, Vec2 u)
{
    Vec3 wi = sample_cosine_hemisphere(u);
    BsdfSample sample = {wi, color, wi.z * INV_PI, SCATTER_REFLECTION};
    return sample;
}
