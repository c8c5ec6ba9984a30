/* The passes of manifold sampling that look for chains. */
#include "kernels/integrators/manifold/stages.h"
#include "src/device/cpu/passes.h"

MANIFOLD_SOLVE_PASSES(DEFINE_PASS)
