/* The CPU's traversal. */
#pragma once

#include "kernels/wavefront/intersect.h"

void cpu_trace(const Wave *wave, uint32_t count, TraceJob job);
