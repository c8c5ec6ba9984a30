/* Checks what a caller asks of a render, and makes a job's Request of it. */
#pragma once

#include "src/api/render.h"
#include "src/job/request.h"

/* Each adds to a request that has only its `callbacks` and `check_only` set. The request then
 * refers to the caller's strings, and its `outputs` must be freed even after a failure. */
bool request_take_options(Request *request, const render_options *options, Error *error);
bool request_take_files(Request *request, const render_files *files, Error *error);

bool check_output_name(const char *path, Error *error);
