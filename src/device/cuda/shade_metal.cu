/* The path tracer's pass for the metal material. */
#define BSDF_KINDS(X) X(BSDF_METAL, metal)
#include "kernels/bsdf/metal.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cuda/passes.cuh"

SHADE_PASS(DEFINE_SURFACE_PASS, METAL)
