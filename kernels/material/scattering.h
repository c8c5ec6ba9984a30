/* Evaluates and samples an interaction's BSDF, with directions in the world.
 *
 * A shading normal tilts the BSDF's hemispheres against the geometric ones. Whatever the BSDF would
 * then send to the wrong side of the surface is mirrored back, so no light is lost, nothing goes
 * black at grazing angles, and no light leaks through. */
#pragma once

#include "kernels/bsdf/bsdf.h"
#include "kernels/material/shading.h"

/* The BSDF toward `direction`, or zero unless it lies in the shading hemisphere that is asked for.
 */
DEVICE BsdfEval eval_for_side(const SurfaceInteraction *interaction, Vec3 direction,
                              bool is_reflection)
{
    Vec3 wi = to_local(interaction->frame, direction);
    BsdfEval nothing = {broadcast(0.0f), 0.0f};
    return (wi.z > 0.0f) == is_reflection ? bsdf_eval(&interaction->bsdf, interaction->wo, wi)
                                          : nothing;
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
    sum.value = scale(sum.value, is_reflection ? 1.0f : interaction->transmission_gain);
    return sum;
}

/* The weight is that of the direction as it was drawn; the pdf counts its mirror image too. */
DEVICE BsdfSample interaction_sample(const SurfaceInteraction *interaction, float u_lobe, Vec2 u)
{
    BsdfSample sample = bsdf_sample(&interaction->bsdf, interaction->wo, u_lobe, u);
    bool is_reflection = sample.wi.z > 0.0f;
    Vec3 drawn = normalize(from_local(interaction->frame, sample.wi));
    Vec3 mirrored = mirror_in_surface(interaction, drawn);
    sample.wi = (dot(drawn, interaction->facing_normal) > 0.0f) == is_reflection ? drawn : mirrored;
    sample.weight = scale(sample.weight, is_reflection ? 1.0f : interaction->transmission_gain);
    if (interaction->has_shading_normal && sample.pdf > 0.0f) {
        sample.pdf += eval_for_side(interaction, mirrored, is_reflection).pdf;
    }
    return sample;
}
