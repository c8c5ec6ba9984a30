/* A frame's steps on the host, from the scene's text to its flat buffers. */
#pragma once

#include "src/job/job_state.h"

/* Evaluates the job's frame, and compiles it for its first view. */
bool job_load(Job *job, Error *error);

/* Compiles it again, for the next view, which the scene does not serve. */
bool job_load_later_views(Job *job, Error *error);
