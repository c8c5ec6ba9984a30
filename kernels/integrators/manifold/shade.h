/* The last stage of manifold sampling: adds the light of a receiver's solutions to its path. */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/material/scattering.h"
#include "kernels/medium/phase.h"
#include "kernels/wavefront/medium.h"
#include "kernels/wavefront/radiance.h"

/* The interaction as the shading pass had it. */
DEVICE void interaction_at_receiver(SurfaceInteraction *interaction, const Wave *wave,
                                    const Receiver *receiver, Path *path, Hit hit,
                                    uint32_t features)
{
    interaction_from_path(interaction, wave, receiver->slot, path, hit, features);
    bool is_white = path->pdf == ON_WHITE_MATTE;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a null boundary is no receiver. */
    ShadeKind kind = is_white ? SHADE_DIFFUSE : (ShadeKind)interaction->material->kind;
    set_bsdf_for_path(interaction, wave, path, kind, features);
    interaction->bsdf.color = is_white ? broadcast(1.0f) : interaction->bsdf.color;
    interaction->facing_normal =
        receiver->retreat > 0.0f ? receiver->normal : interaction->facing_normal;
}

DEVICE void add_solution(const Wave *wave, Path path, const Solution *solution, Vec3 scattered,
                         uint32_t features)
{
    path.layer += 1u + solution->type.length;
    path.length += solution->optical_length;
    add_radiance(wave, &path, mul(mul(path.throughput, scattered), solution->radiance), features);
}

/* For each receiver in the stage's queue. */
DEVICE void shade_receiver(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t index = wave->manifold.queues[MANIFOLD_SHADE][i];
    const Receiver *receiver = wave->manifold.receivers + index;
    const Connection *connection = wave->manifold.connections + index;
    Path path = load_path(&wave->paths, receiver->slot, features);
    Hit hit = load_hit(&wave->hits, receiver->slot, features);
    add_path_length(wave, &path, hit.t, features);
    bool is_in_medium = receiver->retreat == IN_MEDIUM;
    SurfaceInteraction interaction;
    if (!is_in_medium) {
        interaction_at_receiver(&interaction, wave, receiver, &path, hit, features);
    }
    NO_UNROLL
    for (int which = 0; which < 2; which++) {
        const Solution *solution = which == 0 ? &connection->straight : &connection->random;
        if (max_component(solution->radiance) > 0.0f) {
            BsdfEval scatter = is_in_medium
                                   ? phase_eval(path_medium(&wave->scene, &path)->anisotropy,
                                                negate(path.direction), solution->direction)
                                   : interaction_eval(&interaction, solution->direction);
            add_solution(wave, path, solution, scatter.value, features);
        }
    }
}
