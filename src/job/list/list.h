/* One scene, rendered once for each line of a list of params. */
#pragma once

#include "src/job/job.h"

/* Runs the jobs that the request's list names. Of `model` it takes only the choice of device and
 * the cache's budget. */
bool list_run(const Workspace *model, SceneOpener scene, const Request *request, Error *error);
