/* An image's path, which may have a place for the frame's number. It is never used as a format, so
 * the rest of it stays text. */
#pragma once

#include <stdbool.h>

/* A name with only `path` set is the same for every frame. */
typedef struct {
    const char *path;
    int marker_start; /* the bytes that the number replaces */
    int marker_length;
    int digits; /* at least this many, padded with zeros */
} OutputName;

/* The marker is the last "%04d" (of any width to 9) in the file's own name; failing that, if
 * `with_hashes`, the last run of '#' there. */
OutputName output_name_parse(const char *path, bool with_hashes);

bool output_name_has_frame(const OutputName *name);

/* The caller releases it. */
char *output_name_for_frame(const OutputName *name, int frame);
