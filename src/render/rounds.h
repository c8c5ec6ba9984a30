/* Takes a wave's paths through round after round of passes. */
#pragma once

#include "src/render/waves.h"

/* What an integrator does in a round, once the rays have been traced. */
typedef void Shader(Device *device, const Wave *wave);

/* Starts the wave's batch with the `start` pass, and follows every path to its end. */
void trace_batch(Device *device, Wave *wave, Pass start, Shader *shade);

/* Adds a batch of camera paths, of any size, to the film. */
void add_camera_samples(Device *device, WaveSet *set, Batch work, Shader *shade);
