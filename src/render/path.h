/* The path tracer. */
#pragma once

#include "src/render/waves.h"

/* Adds a batch, of any size, to the film. The waves must hold the scene, settings and sums. */
void path_add_samples(Device *device, WaveSet *set, Batch work);
