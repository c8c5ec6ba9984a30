/* Looks for a named file the way its author's machine would have found it. */
#pragma once

/* The name may come from Windows. So it may have backslashes or the wrong letter case, or start
 * with folders that exist only there; these are dropped one by one. Gives a new string, or NULL if
 * no regular file matches. */
char *path_search(const char *folder, const char *name);
