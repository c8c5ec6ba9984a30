/* The path tracer's pass for where subsurface walks leave their shapes. */
#define BSDF_KINDS(X)

#include "kernels/integrators/path_tracer.h"
#include "src/device/cuda/passes.cuh"

WALK_EXIT_PASS(DEFINE_SURFACE_PASS)
