/* What an image of any format says of the render that it came from, for --resume. */
#pragma once

#include <stdio.h>

#include "src/output/stored/fingerprint.h"

typedef struct {
    Fingerprint fingerprint;
    uint32_t samples;
    bool has_converged;
} ImageStamp;

/* A format that has no attributes holds it as one line: "samples=64 converged=0 FINGERPRINT". */
typedef struct {
    char text[320];
} StampText;

StampText stamp_format(const ImageStamp *stamp);

/* Parses the `size` bytes at the file's position. */
bool stamp_read(ImageStamp *stamp, FILE *file, size_t size);

/* Seeks as fseek does, and reads. False unless all the bytes are there. */
bool read_bytes_at(FILE *file, long offset, int origin, void *bytes, size_t size);
