/* Evaluates and samples a BSDF of any kind. These are pure functions in the shading frame of
 * scatter.h; wi.z < 0 is transmission. Where `kind` is a constant, the switches fold away. */
#pragma once

#include "kernels/bsdf/diffuse.h"
#include "kernels/bsdf/layers.h"

/* X(kind, prefix of its _is_delta, _eval and _sample), for each kind but diffuse. A file whose
 * kernels meet fewer kinds defines this first, and includes their headers itself, so that editing
 * one BSDF recompiles only the kernels that run it. */
#ifndef BSDF_KINDS
#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/plastic.h"
#include "kernels/bsdf/principled.h"
#define BSDF_KINDS(X)        \
    X(BSDF_METAL, metal)     \
    X(BSDF_GLASS, glass)     \
    X(BSDF_PLASTIC, plastic) \
    X(BSDF_PRINCIPLED, principled)
#endif

/* A step evaluates its BSDF several times. Inlined, the lobes that a kernel lacks fold away. A file
 * whose kernels have them all defines this as DEVICE_CALL, and so has one copy of them. */
#ifndef BSDF_ENTRY
#define BSDF_ENTRY DEVICE
#endif

#define AS_IS_DELTA_CASE(KIND, prefix) \
    case KIND:                         \
        return prefix##_is_delta(bsdf) && layers_are_delta(bsdf);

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

DEVICE BsdfEval body_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    (void)wo;
    switch (bsdf->kind) {
        BSDF_KINDS(AS_EVAL_CASE)
    default:
        return diffuse_eval(bsdf->color, wi);
    }
}

/* The value and pdf of all the lobes that reflect, or of all that transmit, but the delta ones. */
BSDF_ENTRY BsdfEval bsdf_eval_side(const Bsdf *bsdf, Vec3 wo, Vec3 wi, bool is_reflection)
{
    bool is_on_its_side = (wi.z > 0.0f) == is_reflection;
    if (!is_on_its_side && !bsdf->has_clearcoat_normal) {
        return zero_bsdf_eval();
    }
    BsdfEval body = is_on_its_side ? body_eval(bsdf, wo, wi) : zero_bsdf_eval();
    return layers_eval(bsdf, body, wo, wi, is_reflection);
}

#define AS_SAMPLE_CASE(KIND, prefix) \
    case KIND:                       \
        return prefix##_sample(bsdf, wo, u_lobe, u);

DEVICE LobeSample body_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    (void)wo;
    (void)u_lobe;
    switch (bsdf->kind) {
        BSDF_KINDS(AS_SAMPLE_CASE)
    default:
        return rough_lobe_sample(sample_cosine_hemisphere(u), true);
    }
}

BSDF_ENTRY LobeSample sample_one_lobe(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    LobeSample sampled = rough_lobe_sample(wo, false);
    float probability = layers_sample(bsdf, wo, &u_lobe, u, &sampled);
    if (probability > 0.0f) {
        sampled = body_sample(bsdf, wo, u_lobe, u);
        if (has_layers(bsdf) && !sampled.is_rough) {
            bool is_walk = sampled.event == SCATTER_SUBSURFACE;
            float passed =
                layers_transmittance(bsdf, is_walk ? wo : camera_side(bsdf, wo, sampled.wi));
            sampled.weight = scale(sampled.weight, quick_divide(passed, probability));
        }
    }
    return sampled;
}

/* The random numbers are in [0, 1). Unless the pdf is 0, it and the weight are those that
 * bsdf_eval_side gives. */
DEVICE BsdfSample bsdf_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (bsdf->kind == BSDF_DIFFUSE) {
        return diffuse_sample(bsdf->color, u);
    }
    LobeSample sampled = sample_one_lobe(bsdf, wo, u_lobe, u);
    BsdfSample sample = {sampled.wi, sampled.weight, 0.0f, sampled.event};
    if (sampled.is_rough) {
        BsdfEval all = bsdf_eval_side(bsdf, wo, sampled.wi, sampled.event == SCATTER_REFLECTION);
        /* Rounding can put a direction just outside the lobe that it was sampled from. */
        if (all.pdf > 1e-20f) {
            sample.weight = scale(all.value, quick_inverse(all.pdf));
            sample.pdf = all.pdf;
        }
    }
    return sample;
}
