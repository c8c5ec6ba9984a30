/* The pass of manifold sampling that shades every kind of BSDF. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/manifold/shade.h"
#include "src/device/cuda/passes.cuh"

MANIFOLD_SHADE_PASS(DEFINE_WHOLE_PASS)
