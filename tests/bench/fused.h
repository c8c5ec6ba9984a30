/* The path tracer as one kernel, to set beside the passes. It knows only diffuse triangles. */
#pragma once

#include "src/device/compute.h"

enum { FUSED_FEATURES = FEATURE_TEXTURES | FEATURE_HIT_FILTER | FEATURE_COARSE_MESHES };

typedef enum { LANES_TEST_ALONE, LANES_TEST_TOGETHER } FusedTracing;

/* Leaves the light of the wave's batch in its lanes, ready to accumulate. */
void fused_trace_batch(Device *device, const Wave *wave, FusedTracing tracing);
