/* The passes of manifold sampling that look for chains. */
#include "kernels/integrators/manifold/stages.h"
#include "src/device/cuda/passes.cuh"

MANIFOLD_SOLVE_PASSES(DEFINE_WHOLE_PASS)
