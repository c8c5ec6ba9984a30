/* Turns what probes found of each source into one cell's rates. */
#pragma once

#include "src/compile/scene.h"

enum { MAX_SOURCES = 128, MAX_PROBE_POINTS = 64 };

/* `results` has a row for each of the cell's probe points, with an entry for each source but the
 * fallback. `cdfs` gets cell_cdf_length entries. */
void learn_cell_rates(const Scene *scene, const LightGuide *guide, const float *results,
                      uint32_t rows, uint32_t *cdfs);

/* The rates at which a cell's paths are steered toward portals. `results` are as above, and
 * `openings` are those of PROBE_PORTALS. A result that is blocked only by glass, or outside its
 * portal, becomes 0, since that light is no light sample's to find. False if all the rates are 0.
 */
bool learn_steering_rates(const LightGuide *guide, float *results, const float *openings,
                          uint32_t rows, uint32_t *cdfs);
