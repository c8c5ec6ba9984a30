/* Writes a result to the files that a job would have. */
#pragma once

#include "src/job/result.h"

/* Any outputs' names. With views, "{view}" stands for the number of each. A transforms.json lists
 * the first image among them. */
bool result_save(const Result *result, const char *const *paths, size_t count, Error *error);
