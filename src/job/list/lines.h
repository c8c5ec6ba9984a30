/* The lines of a list of jobs, read as they come. Any of LF, CRLF and CR ends one. */
#pragma once

#include <stdint.h>

#include "src/base/text.h"

typedef struct {
    const char *name; /* for messages */
    int descriptor;   /* to poll */
    bool is_regular;  /* a file that can be read again, and that a depfile can name */
    bool has_ended;
    bool follows_cr;
    Text buffer;
    size_t start;   /* of the next line */
    size_t scanned; /* no line ends between `start` and here */
    uint64_t number;
} Lines;

/* It lasts until the next lines_read. */
typedef struct {
    const char *text;
    size_t length;
    uint64_t number; /* from 1 */
} Line;

/* "-" is standard input. It does not wait for a pipe's writer. */
bool lines_open(Lines *lines, const char *path, Error *error);

/* Reads once, which blocks only if poll() has not found the descriptor ready. */
bool lines_read(Lines *lines, Error *error);

/* The next line that is not blank, without a byte order mark. False if no whole one has been read.
 */
bool lines_next(Lines *lines, Line *line);

void lines_close(Lines *lines);

/* Counts the lines of a regular file that are not blank. */
bool lines_count(const char *path, uint64_t *count, Error *error);
