/* The card's tracing kernels. */
#pragma once

#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/cuda.cuh"
#include "src/device/cuda/warp.cuh"

constexpr int TRACE_THREADS = STRIPES * LANES;

/* The leanest that has these features. */
Kernel cuda_trace_kernel(TraceJob job, uint32_t features);
