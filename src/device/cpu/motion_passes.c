/* The passes that only scenes with motion blur need. */
#include "kernels/motion/passes.h"
#include "src/device/cpu/passes.h"

MOTION_PASSES(DEFINE_PASS)
