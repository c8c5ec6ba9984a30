/* The path tracer's pass for the metal part of a principled material with extensions. */
#define BSDF_KINDS(X) X(BSDF_PRINCIPLED, principled)
#include "kernels/bsdf/principled.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cuda/passes.cuh"

SHADE_PASS(DEFINE_EXTENDED_PASS, METAL_PART)
