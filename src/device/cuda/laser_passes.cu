/* The passes that follow a laser's beam, and light the scene from its spot. */
#define BSDF_ENTRY DEVICE_CALL
#include "kernels/integrators/laser/beam.h"
#include "kernels/integrators/laser/connect.h"
#include "src/device/cuda/passes.cuh"

LASER_PASSES(DEFINE_WHOLE_PASS)
