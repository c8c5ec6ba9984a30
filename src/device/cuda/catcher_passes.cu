/* The passes that measure the light on shadow catchers. */
#include "kernels/integrators/catcher.h"
#include "src/device/cuda/passes.cuh"

CATCHER_PASSES(DEFINE_PASS)
