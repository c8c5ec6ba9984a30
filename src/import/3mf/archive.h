/* The files in a ZIP archive, which is the container of a 3MF. libzip reads it. */
#pragma once

#include "src/import/contents.h"

typedef struct Archive Archive;

/* Opens the archive, and gives what `use` does. The archive lasts only for that call. */
bool archive_read(const Contents *contents, bool (*use)(Archive *archive, void *argument),
                  void *argument, Error *error);

/* A package's names ignore letter case, and may start with a '/' and have percent escapes. */
bool archive_find(const Archive *archive, const char *name, uint32_t *entry);

const char *archive_entry_name(const Archive *archive, uint32_t entry);

/* Fills the bytes and size of contents that have a path. Free them even if this fails. */
bool archive_extract(Archive *archive, uint32_t entry, Contents *file, Error *error);
