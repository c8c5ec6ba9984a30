/* The passes that a light guide is learnt from. */
#define BSDF_KINDS(X)

#include "kernels/integrators/survey.h"
#include "src/device/cuda/passes.cuh"

SURVEY_PASSES(DEFINE_PASS)
