/* The passes that shade no BSDF. */
#include "kernels/wavefront/no_bsdf_passes.h"
#include "src/device/cuda/passes.cuh"

NO_BSDF_PASSES(DEFINE_PASS)
