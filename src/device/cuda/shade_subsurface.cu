/* The path tracer's pass for subsurface walks. */
#define BSDF_KINDS(X)

#include "kernels/integrators/shade_subsurface.h"
#include "src/device/cuda/passes.cuh"

SUBSURFACE_PASS(DEFINE_EXTENDED_PASS)
