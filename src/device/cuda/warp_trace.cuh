/* The card's tracing kernels. */
#pragma once

#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/cuda.cuh"
#include "src/device/cuda/warp.cuh"

constexpr int TRACE_THREADS = STRIPES * LANES;

constexpr uint32_t FLAT_SCENE = FEATURE_CURVED | FEATURE_HIT_FILTER;
constexpr uint32_t SOLID_SCENE = FEATURE_CURVED | FEATURE_INSTANCES;
constexpr uint32_t MASKED_SCENE = FLAT_SCENE | FEATURE_INSTANCES;
constexpr uint32_t ANY_SCENE =
    MASKED_SCENE | FEATURE_COMPLEX_CUT_OUTS | FEATURE_OPENED | FEATURE_PLANE_TREE;

/* The other walks have no registers to spare, and leave the loose primitives to a stage of their
 * own. */
__host__ __device__ constexpr bool walk_tests_loose(TraceJob job, uint32_t features)
{
    return job != TRACE_PATHS || (features & ANY_SCENE & ~FLAT_SCENE) == 0;
}

/* The leanest that has these features. */
Kernel cuda_trace_kernel(TraceJob job, uint32_t features);
