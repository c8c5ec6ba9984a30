/* Finds a file that another one names, such as an OBJ's MTL or an MTL's image. */
#pragma once

#include "src/import/cursor.h"

/* The name was written on another machine, perhaps under Windows. So it may stand in quotes, have
 * backslashes or the wrong letter case, or start with folders that exist only there; these are
 * dropped one by one. Gives a new string, or NULL if there is no such file near `owner`. */
char *companion_find(const char *owner, Word name);
