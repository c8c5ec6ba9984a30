/* The passes that follow a laser's beam, and light the scene from its spot. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/laser/beam.h"
#include "kernels/integrators/laser/connect.h"
#include "src/device/cuda/passes.cuh"

#define DEFINE_LASER_PASS(name, size, work) \
    DEFINE_KERNEL(name, size, work)         \
    Kernel cuda_kernel_##name(uint32_t)     \
    {                                       \
        return name##_kernel<FEATURE_ALL>;  \
    }

LASER_PASSES(DEFINE_LASER_PASS)
