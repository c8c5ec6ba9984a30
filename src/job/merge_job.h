/* One run of --merge: every shard of a render in, its finished images out. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"
#include "src/job/request.h"

/* It takes over the process's signals, so call it once. */
bool merge_job_run(const Request *request, Error *error);
