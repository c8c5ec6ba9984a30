/* The passes that shade every kind of BSDF in one kernel, for any scene. They are large, so
 * they have a file of their own, which most scenes never load. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/aovs.h"
#include "kernels/integrators/photon/scatter.h"
#include "kernels/integrators/whitted.h"
#include "src/device/cuda/passes.cuh"

#define DEFINE_FULL_PASS(name, size, work)                    \
    DEFINE_KERNEL(name, size, work)                           \
    Kernel cuda_full_kernel_##name()                          \
    {                                                         \
        return name##_kernel<FEATURE_ALL & ~FEATURE_PHOTONS>; \
    }

ALL_BSDF_PASSES(DEFINE_FULL_PASS)
