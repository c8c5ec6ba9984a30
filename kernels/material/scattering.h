/* Evaluates and samples an interaction's BSDF, with directions in the world.
 *
 * A shading normal tilts the BSDF's hemispheres against the geometric ones. Whatever the BSDF would
 * then send to the wrong side of the surface is mirrored back, so no light is lost, nothing goes
 * black at grazing angles, and no light leaks through. */
#pragma once

#include "kernels/bsdf/bsdf.h"
#include "kernels/material/shading.h"

DEVICE BsdfEval eval_for_side(const SurfaceInteraction *interaction, Vec3 direction,
                              bool is_reflection)
{
    return bsdf_eval_side(&interaction->bsdf, interaction->wo,
                          to_local(interaction->frame, direction), is_reflection);
}

DEVICE BsdfEval interaction_eval(const SurfaceInteraction *interaction, Vec3 wi)
{
    bool is_reflection = dot(wi, interaction->facing_normal) > 0.0f;
    BsdfEval sum = eval_for_side(interaction, wi, is_reflection);
    if (interaction->has_shading_normal) {
        BsdfEval mirrored =
            eval_for_side(interaction, mirror_in_surface(interaction, wi), is_reflection);
        sum.value = add(sum.value, mirrored.value);
        sum.pdf += mirrored.pdf;
    }
    return sum;
}

/* The weight is that of the direction as it was drawn; the pdf counts its mirror image too. */
DEVICE BsdfSample interaction_sample(const SurfaceInteraction *interaction, float u_lobe, Vec2 u)
{
    BsdfSample sample = bsdf_sample(&interaction->bsdf, interaction->wo, u_lobe, u);
    bool is_reflection = sample.event == SCATTER_REFLECTION;
    Vec3 drawn = normalize(from_local(interaction->frame, sample.wi));
    Vec3 mirrored = mirror_in_surface(interaction, drawn);
    sample.wi = (dot(drawn, interaction->facing_normal) > 0.0f) == is_reflection ? drawn : mirrored;
    if (interaction->has_shading_normal && sample.pdf > 0.0f) {
        sample.pdf += eval_for_side(interaction, mirrored, is_reflection).pdf;
    }
    return sample;
}

/* A shading normal makes a BSDF non-symmetric, so the adjoint BSDF needs this factor. Veach,
 * "Non-symmetric Scattering in Light Transport Algorithms", 1996. */
DEVICE float shading_normal_correction(const SurfaceInteraction *interaction, Vec3 wo, Vec3 wi)
{
    if (!interaction->has_shading_normal) {
        return 1.0f;
    }
    float tilted = dot(wo, interaction->frame.z) * dot(wi, interaction->facing_normal);
    float plain = dot(wo, interaction->facing_normal) * dot(wi, interaction->frame.z);
    return quick_divide(fabsf(tilted), maxf(fabsf(plain), 1e-3f));
}
