/* The path tracer's pass for the diffuse material. */
#define BSDF_KINDS(X)

#include "kernels/integrators/path_tracer.h"
#include "src/device/cuda/passes.cuh"

SHADE_PASS(DEFINE_KERNEL, DIFFUSE)

constexpr uint32_t TEXTURED = FEATURE_TEXTURES | FEATURE_HIT_FILTER | FEATURE_COARSE_MESHES;
constexpr uint32_t GUIDED_SOLIDS = PLAIN_SOLIDS | FEATURE_LIGHT_GUIDE;
constexpr uint32_t GUIDED = USUAL | FEATURE_LIGHT_GUIDE;

/* Scenes of diffuse triangles alone have three leaner variants than any other material. Rooms
 * are mostly diffuse, so a light guide has two as well. */
Kernel cuda_kernel_SHADE_DIFFUSE(uint32_t features)
{
    static const Variant variants[] = {
        {0, SHADE_DIFFUSE_kernel<0>},
        {FEATURE_COARSE_MESHES, SHADE_DIFFUSE_kernel<FEATURE_COARSE_MESHES>},
        {TEXTURED, SHADE_DIFFUSE_kernel<TEXTURED>},
        {PLAIN_SOLIDS, SHADE_DIFFUSE_kernel<PLAIN_SOLIDS>},
        {USUAL, SHADE_DIFFUSE_kernel<USUAL>},
        {GUIDED_SOLIDS, SHADE_DIFFUSE_kernel<GUIDED_SOLIDS>},
        {GUIDED, SHADE_DIFFUSE_kernel<GUIDED>},
        {UNBLURRED, SHADE_DIFFUSE_kernel<UNBLURRED>},
        {UNEXTENDED, SHADE_DIFFUSE_kernel<UNEXTENDED>},
    };
    return first_variant_with(variants, features & UNEXTENDED);
}
