/* The path tracer's pass for the glass material. */
#define BSDF_KINDS(X) X(BSDF_GLASS, glass)
#include "kernels/bsdf/glass.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cuda/passes.cuh"

SHADE_PASS(DEFINE_SURFACE_PASS, GLASS)
