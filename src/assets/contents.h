/* A whole file in memory, unpacked if it was gzipped. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"

typedef struct {
    const char *path; /* borrowed, for messages */
    char *bytes;      /* followed by a zero, so that a scan can stop without counting */
    size_t size;
} Contents;

bool contents_read(Contents *contents, const char *path, Error *error);

void contents_free(Contents *contents);
