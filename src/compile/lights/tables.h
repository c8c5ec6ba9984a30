/* The tables with which lights are looked up and sampled: Lights.tables, on the device. */
#pragma once

#include "kernels/sampling/guided_cdf.h"
#include "src/compile/scene.h"

/* Writes guided_cdf_length(count) entries, and gives the weights' sum. If that is 0, all cells are
 * equally likely. */
double build_guided_cdf(const double *weights, uint32_t count, float *entries);

/* Gives the index of the first entry. Tables that the scene has already are not added again. */
uint32_t add_light_tables(Scene *scene, SceneBuffer tables);
