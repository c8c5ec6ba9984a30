/* The passes that shade every kind of BSDF in one kernel. */
#include "kernels/integrators/aovs.h"
#include "kernels/integrators/photon/scatter.h"
#include "kernels/integrators/whitted.h"
#include "src/device/cuda/passes.cuh"

ALL_BSDF_PASSES(DEFINE_PASS)
