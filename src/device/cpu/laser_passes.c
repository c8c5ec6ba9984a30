/* The passes that follow a laser's beam, and light the scene from its spot. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/laser/beam.h"
#include "kernels/integrators/laser/connect.h"
#include "src/device/cpu/passes.h"

LASER_PASSES(DEFINE_PASS)
