/* The path tracer's pass for the glass material. */
#define BSDF_KINDS(X) X(BSDF_GLASS, glass)
#include "kernels/bsdf/glass.h"

#include "kernels/integrators/path_tracer.h"
#include "src/device/cpu/passes.h"

SHADE_PASS(DEFINE_PASS, GLASS)
