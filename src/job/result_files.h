/* Writes a result to the files that a job would have. */
#pragma once

#include "src/job/result.h"

/* Any output's name. With views, "{view}" stands for the number of each. */
bool result_save(const Result *result, const char *path, Error *error);
