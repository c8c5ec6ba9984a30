/* A file that appears whole or not at all. It is written under a hidden name beside its place and
 * then renamed, so make never takes half an image for a finished one, and a failure leaves the old
 * file alone. What a killed process leaves is removed by the next one to write or check that place.
 * Any thread may stage files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"
#include "src/base/runtime.h"

typedef struct StagedFile StagedFile;

/* Makes any missing folders. A link is followed, and a device or a pipe is written directly.
 * NULL on failure. */
StagedFile *staged_file_open(const char *path, Error *error);

/* A failure of these two is remembered, and reported by the commit. */
void staged_file_write(StagedFile *file, const void *bytes, size_t size);
void staged_file_seek(StagedFile *file, size_t offset);

/* Has the commit wait for the disk, so that the file would outlast a power cut. */
void staged_file_make_durable(StagedFile *file);

/* Each of these two ends the file and frees it. */
bool staged_file_commit(StagedFile *file, Error *error);
void staged_file_discard(StagedFile *file);

/* Has the file discarded if memory runs out before the cleanup is dismissed. */
void staged_file_push_cleanup(Cleanup *cleanup, StagedFile *file);

/* Opens, writes and commits. */
bool staged_file_save(const char *path, const void *bytes, size_t size, Error *error);

/* Finds out now whether `path` can be written later. */
bool staged_file_check_writable(const char *path, Error *error);

/* For a process that is about to end: removes every unfinished file, and stops any thread that
 * would begin or finish one. Call it once at most. */
void staged_files_abandon(void);
