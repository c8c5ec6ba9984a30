/* The path tracer's step for SHADE_SUBSURFACE. It alone traces rays of its own, so it is kept out
 * of path_tracer.h, and the other shading passes do not include the traversal. */
#pragma once

#include "kernels/integrators/path_tracer.h"
#include "kernels/wavefront/subsurface.h"

/* For each path in its queue. */
DEVICE void shade_subsurface(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t slot = wave->sorted[SHADE_SUBSURFACE][i];
    Path path = load_path(&wave->paths, slot, features);
    Hit hit;
    if (walk_inside(wave, slot, &path, &hit, features)) {
        SurfaceInteraction interaction;
        interaction_at_exit(&interaction, wave, &path, hit, features);
        store_matte_receiver(wave, slot, path, &interaction, features);
        scatter_at_surface(wave, slot, &path, &interaction, features);
    }
}
