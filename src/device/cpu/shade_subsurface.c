/* The path tracer's pass for subsurface walks. */
#define BSDF_KINDS(X)

#include "kernels/integrators/shade_subsurface.h"
#include "src/device/cpu/passes.h"

SUBSURFACE_PASS(DEFINE_PASS)
