/* Sets aside the camera rays that hit a shadow catcher. They add nothing to the image, and
 * kernels/integrators/catcher.h resumes them when the batch's other paths have ended. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/wavefront/path.h"

/* For a path that has hit a diffuse material. True if it was caught, and so must not be shaded. */
DEVICE bool catch_camera_ray(const Wave *wave, const Path *path,
                             const SurfaceInteraction *interaction, uint32_t features)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    if (path->bounces > 0 || !(interaction->material->flags & MATERIAL_SHADOW_CATCHER)) {
        return false;
    }
    const CaughtPaths *caught = &wave->caught;
    uint32_t slot = claim_slot(&wave->counts->caught);
    store_path(&caught->paths, slot, path, features);
    store_hit(&caught->hits, slot, interaction->hit, features);
    if (features & FEATURE_SORTING) {
        caught->hits.material[slot] = (uint32_t)(interaction->material - wave->scene.materials);
    }
    return true;
}
