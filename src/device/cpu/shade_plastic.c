/* The path tracer's pass for the plastic material. */
#define BSDF_KINDS(X) X(BSDF_PLASTIC, plastic)
#include "kernels/bsdf/plastic.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cpu/passes.h"

SHADE_PASS(DEFINE_PASS, PLASTIC)
