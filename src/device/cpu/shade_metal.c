/* The path tracer's pass for the metal material. */
#define BSDF_KINDS(X) X(BSDF_METAL, metal)
#include "kernels/bsdf/metal.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cpu/passes.h"

SHADE_PASS(DEFINE_PASS, METAL)
