/* A cdf with a guide table, which says in which cell each of some equal parts of [0, 1) begins. A
 * search then takes two or three dependent loads where a binary one takes ten, and unlike an alias
 * table it keeps the samples stratified. Chen and Asau, "On Generating Random Variates from an
 * Empirical Distribution", 1974.
 *
 * The cdf's cells + 1 entries come first, and then the guide's, which are whole numbers. */
#pragma once

#include "kernels/sampling/distributions.h"

/* A power of two, so that a sample's part is found without rounding. */
enum { GUIDE_PARTS = 256 };

DEVICE uint32_t guided_cdf_length(uint32_t cells)
{
    return cells + 1 + GUIDE_PARTS + 1;
}

DEVICE float cell_probability(const float *cdf, uint32_t cell)
{
    return cdf[cell + 1] - cdf[cell];
}

typedef struct {
    uint32_t cell;
    float within; /* uniform from 0 to 1 */
} CellSample;

DEVICE CellSample sample_guided_cdf(const float *cdf, uint32_t cells, float u)
{
    const float *guide = cdf + cells + 1 + (uint32_t)(u * (float)GUIDE_PARTS);
    uint32_t first = (uint32_t)guide[0];
    uint32_t cell = first + search_cdf(cdf + first, (uint32_t)guide[1] - first + 1, u);
    float within = quick_divide(u - cdf[cell], cell_probability(cdf, cell));
    CellSample sample = {cell, clampf(within, 0.0f, 1.0f)};
    return sample;
}
