/* Takes a wave's paths through round after round of passes. */
#pragma once

#include "src/render/waves.h"

/* Runs some passes. */
typedef void Stage(Device *device, const Wave *wave);

/* Starts the wave's batch with the `start` pass, and follows every path to its end. `shade` is what
 * an integrator does in a round, once the rays have been traced. */
void trace_batch(Device *device, Wave *wave, Pass start, Stage *shade);

typedef struct {
    Pass start;
    Stage *shade;
    Stage *finish;         /* once a batch's paths have ended; or NULL */
    uint32_t accumulators; /* of each path */
} Rounds;

/* Traces a batch of any size, in parts that the waves can hold. */
void trace_pixels(Device *device, WaveSet *set, Batch work, Rounds rounds);

/* Adds the light of a batch of camera paths, of any size, to the film. */
void add_camera_samples(Device *device, WaveSet *set, Batch work, Stage *shade);
