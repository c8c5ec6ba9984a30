/* The CPU back end's functions for building grids; see backend.h. */
#pragma once

#include "src/device/backend.h"

void cpu_scan(Device *device, uint64_t *values, uint32_t count);
bool cpu_sort(Device *device, Pairs pairs, Pairs spare, int key_bits);
void cpu_run_step(Device *device, BuildStep step, const GridBuild *build, uint32_t count);
