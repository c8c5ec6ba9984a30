/* Finding the files that a scene names: beside the source that holds the name, then in each search
 * folder (-I), and last, for a name that starts with "lib/", in the scene library. */
#pragma once

#include "src/diagnostics/diagnostics.h"

/* A zeroed one has no search folders. */
typedef struct {
    ARRAY(const char *) folders; /* the strings are the caller's */
    bool has_sought_library;
    char *library_folder; /* NULL if there is none */
    ARRAY(char *) found_paths;
    Map found_by_name;
} FileSearch;

/* `source` is an index into the diagnostics' sources, or NO_SOURCE for the current folder. The path
 * lasts as long as the search, which remembers it. If there is no such file, reports that at
 * `place`, with the folders tried, and gives NULL. */
const char *search_file(FileSearch *search, Diagnostics *diagnostics, uint32_t source,
                        const char *name, Place place);

void search_free(FileSearch *search);
