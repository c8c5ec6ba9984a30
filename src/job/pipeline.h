/* The pipeline. Each frame goes
 *
 *     text -> nodes -> flat scene -> grids -> samples -> images
 *         parse    compile        build   sample     write
 *
 * Three things happen beside it, on threads: the device opens while the first frame is parsed and
 * compiled, a frame's inputs are hashed for its fingerprint, and its images are written while the
 * next is rendered. A frame with many views takes the last three steps several times. */
#pragma once

#include "src/job/job_state.h"

/* Takes the frame as far as the writer, or the job's result. */
bool job_run_frame(Job *job, int number, Error *error);
