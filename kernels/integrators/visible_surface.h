/* The first step of both kinds of AOV path: finding the surface that a ray sees. */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/sort.h"

/* Fills in the interaction of the path in `slot`, and gives its BsdfKind. At a null boundary it
 * gives SHADE_NULL_BOUNDARY, and queues the path to go on past it. */
DEVICE ShadeKind find_visible_surface(SurfaceInteraction *interaction, const Wave *wave,
                                      uint32_t slot, Path *path, Hit hit, uint32_t features)
{
    ShadeKind kind = kind_of_hit(wave, slot, hit, features);
    *path = load_path(&wave->paths, slot, features);
    interaction_from_path(interaction, wave, slot, path, hit, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        skip_intersection(path, interaction);
        continue_path(wave, path, no_light_context(), features);
    }
    return kind;
}
