/* A temporary folder for one test. Criterion runs each test in a process of its own, so the folder
 * is made on first use and removed when the test ends. Names are relative to it, and may have
 * folders in them. The strings that these functions give last as long as the test: do not free
 * them. A failure fails the test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The folder's absolute path. */
const char *scratch_folder(void);

/* Where a file of that name would be. */
const char *scratch_path(const char *name);

/* Each writes a file, making the folders above it, and gives its path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

/* A file's contents, with a zero after them. `size` may be NULL. */
const char *scratch_read(const char *name, size_t *size);

bool scratch_exists(const char *name);
bool scratch_files_equal(const char *name, const char *other_name);

/* The names in a folder, hidden ones too, sorted and joined by spaces. */
const char *scratch_list(const char *folder);
