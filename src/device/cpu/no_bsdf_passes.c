/* The passes that shade no BSDF. */
#include "kernels/wavefront/no_bsdf_passes.h"
#include "src/device/cpu/passes.h"

NO_BSDF_PASSES(DEFINE_PASS)
