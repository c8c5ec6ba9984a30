/* Evaluates and samples a BSDF of any kind. These are pure functions in the shading frame of
 * scatter.h; wi.z < 0 is transmission. Where `kind` is a constant, the switches fold away. */
#pragma once

#include "kernels/bsdf/diffuse.h"
#include "kernels/bsdf/parameters.h"

/* X(kind, prefix of its _is_delta, _eval and _sample), for each kind but diffuse. A file whose
 * kernels meet fewer kinds defines this first, and includes their headers itself, so that editing
 * one BSDF recompiles only the kernels that run it. */
#ifndef BSDF_KINDS
#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/principled.h"
#define BSDF_KINDS(X)        \
    X(BSDF_METAL, metal)     \
    X(BSDF_GLASS, glass)     \
    X(BSDF_PLASTIC, plastic) \
    X(BSDF_PRINCIPLED, principled)
#endif

#define AS_IS_DELTA_CASE(KIND, prefix) \
    case KIND:                         \
        return prefix##_is_delta(bsdf);

/* Whether every lobe is a delta distribution, so that sampling a light would be in vain. */
DEVICE bool bsdf_is_delta(const Bsdf *bsdf)
{
    switch (bsdf->kind) {
        BSDF_KINDS(AS_IS_DELTA_CASE)
    default:
        return false;
    }
}

#define AS_EVAL_CASE(KIND, prefix) \
    case KIND:                     \
        return prefix##_eval(bsdf, wo, wi);

/* The value and pdf of all the lobes but the delta ones. */
DEVICE BsdfEval bsdf_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    (void)wo;
    switch (bsdf->kind) {
        BSDF_KINDS(AS_EVAL_CASE)
    default:
        return diffuse_eval(bsdf->color, wi);
    }
}

#define AS_SAMPLE_CASE(KIND, prefix)                    \
    case KIND:                                          \
        sampled = prefix##_sample(bsdf, wo, u_lobe, u); \
        break;

/* The random numbers are in [0, 1). Unless a delta lobe is chosen, the pdf and weight are those
 * that bsdf_eval gives. */
DEVICE BsdfSample bsdf_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    (void)u_lobe;
    LobeSample sampled = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, false};
    switch (bsdf->kind) {
        BSDF_KINDS(AS_SAMPLE_CASE)
    default:
        return diffuse_sample(bsdf->color, u);
    }
    BsdfSample sample = {sampled.wi, sampled.weight, 0.0f};
    if (sampled.is_rough) {
        BsdfEval all = bsdf_eval(bsdf, wo, sampled.wi);
        /* Rounding can put a direction just outside the lobe that it was sampled from. */
        if (all.pdf > 1e-20f) {
            sample.weight = scale(all.value, quick_inverse(all.pdf));
            sample.pdf = all.pdf;
        }
    }
    return sample;
}
