/* The path tracer's pass for the diffuse material. */
#define BSDF_KINDS(X)

#include "kernels/integrators/path_tracer.h"
#include "src/device/cpu/passes.h"

DEVICE void shade_all(const Wave *wave, uint32_t features)
{
    for (uint32_t i = 0, count = shade_count(wave, SHADE_DIFFUSE, features); i < count; i++) {
        shade_path(wave, i, SHADE_DIFFUSE, features);
    }
}

/* Branches on the features matter only where shading is cheapest, so this pass alone is also
 * compiled for plain triangles, flat or smooth. */
void cpu_pass_SHADE_DIFFUSE(const Wave *wave)
{
    if (wave->scene.features == 0) {
        shade_all(wave, 0);
    } else if (wave->scene.features == FEATURE_COARSE_MESHES) {
        shade_all(wave, FEATURE_COARSE_MESHES);
    } else {
        shade_all(wave, wave->scene.features);
    }
}
