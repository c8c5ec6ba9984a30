/* The tables that kernels/bsdf/albedo.h describes. They are computed as the program is built,
 * by albedo_tables/generate.c, so they cost nothing at start-up. */
#pragma once

#include "kernels/bsdf/albedo.h"

/* ALBEDO_FLOAT_COUNT floats, in static storage. */
const float *albedo_tables(void);
