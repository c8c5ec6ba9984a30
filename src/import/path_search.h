/* Looks for a named file the way its author's machine would have found it. */
#pragma once

#include "src/base/array.h"
#include "src/base/map.h"

/* The folders that searches have listed, so that many searches list each only once. It does not see
 * later changes, so keep it for one batch of searches. A zeroed one is empty. */
typedef struct {
    Map listed;        /* a set of folders */
    Map name_by_lower; /* from a folder and a name in lower case to an index in `names` */
    ARRAY(char *) names;
} FolderIndex;

/* The name may come from Windows. So it may have backslashes or the wrong letter case, or start
 * with folders that exist only there; these are dropped one by one. Gives a new string, or NULL if
 * no regular file matches. */
char *path_search(FolderIndex *index, const char *folder, const char *name);

void folder_index_free(FolderIndex *index);
