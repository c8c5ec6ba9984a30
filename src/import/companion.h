/* Finds a file that another one names, such as an OBJ's MTL or an MTL's image. */
#pragma once

#include "src/import/cursor.h"
#include "src/import/file_record.h"

/* Searches beside `owner`, as path_search does, and adds the search to `sources`. The name may
 * stand in quotes. Gives a new string, or NULL. */
char *companion_find(FileRecords *sources, const char *owner, Word name);
