/* The job that writes its scene in the scene language, and no image. */
#pragma once

#include "src/job/job_state.h"

/* For a frame that has recorded its scene, and so knows every file that it reads. */
bool job_convert(Job *job, Error *error);
