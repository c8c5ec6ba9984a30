/* The path tracer's pass for subsurface walks. */
#include "kernels/wavefront/subsurface.h"
#include "src/device/cpu/passes.h"

WALK_PASS(DEFINE_PASS)
