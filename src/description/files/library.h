/* The scene library that is installed with the renderer, which holds the files named "lib/...". */
#pragma once

#include <stdbool.h>

bool library_may_hold(const char *name);

/* The folder that has lib/ in it, or NULL if the program or shared library that holds this code was
 * copied away from it. The caller releases it. */
char *library_find_folder(void);
