/* The stage that tests the loose primitives alone. */
#pragma once

#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/cuda.cuh"

/* For paths, before any walk; or for shadow rays to attenuate, after the walks that block them. */
void cuda_trace_loose(Device *device, TraceJob job, const Wave *wave);

void cuda_load_loose(Device *device);
