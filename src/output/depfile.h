/* Rules for GNU make that say which files each image was made from, like those of `cc -MD -MP`. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"
#include "src/base/map.h"
#include "src/base/text.h"

/* A zeroed one is empty. */
typedef struct {
    Text text;
    Map inputs; /* those that have an empty rule already */
} Depfile;

/* Each input but the scene also gets an empty rule, so that make carries on when a file that is no
 * longer used is deleted. `scene` is NULL for standard input. Fails on a name that make has no way
 * to read. */
bool depfile_add_rule(Depfile *depfile, const char *target, const char *scene,
                      const char *const *inputs, size_t input_count, Error *error);

void depfile_free(Depfile *depfile);
