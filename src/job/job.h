/* One run of the program: a scene in, the images of its frames out. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"
#include "src/job/request.h"

/* It takes over the process's signals, so call it once. */
bool job_run(const Request *request, Error *error);
