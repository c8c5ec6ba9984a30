/* The card's tracing kernels. */
#pragma once

#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/cuda.cuh"
#include "src/device/cuda/warp.cuh"

constexpr int TRACE_THREADS = STRIPES * LANES;

/* Whether a walk of paths can begin with the loose primitives. The others have no registers to
 * spare, and leave those to a stage of their own. Walks of shadow rays always can. */
bool walk_tests_loose(const SceneView *scene);

/* The leanest for this scene. */
Kernel cuda_trace_kernel(TraceJob job, const SceneView *scene);
