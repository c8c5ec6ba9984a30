/* The passes that shade every kind of BSDF in one kernel. */
#include "kernels/integrators/aovs.h"
#include "kernels/integrators/photon/scatter.h"
#include "kernels/integrators/whitted.h"
#include "src/device/cuda/passes.cuh"

#define DEFINE_USUAL_PASS(name, size, work)                                 \
    DEFINE_KERNEL(name, size, work)                                         \
    Kernel cuda_kernel_##name(uint32_t features)                            \
    {                                                                       \
        return features & (EXTENSIONS | RARE)                               \
                   ? cuda_full_kernel_##name()                              \
                   : name##_kernel<UNEXTENDED & ~(RARE | FEATURE_PHOTONS)>; \
    }

ALL_BSDF_PASSES(DEFINE_USUAL_PASS)
