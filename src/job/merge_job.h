/* Every shard of a render in, its finished images out. */
#pragma once

#include "src/job/request.h"
#include "src/job/workspace.h"

/* There is at least one shard. Of the request, only the outputs and the callbacks count. */
bool merge_job_run(Workspace *workspace, const char *const *shards, size_t shard_count,
                   const Request *request, Error *error);
