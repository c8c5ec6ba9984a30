/* The passes that shade every kind of BSDF in one kernel. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/aovs.h"
#include "kernels/integrators/photon/scatter.h"
#include "kernels/integrators/whitted.h"
#include "src/device/cpu/passes.h"

ALL_BSDF_PASSES(DEFINE_PASS)
