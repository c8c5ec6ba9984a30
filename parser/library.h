/* The scene library that comes with the program, which holds the files named "lib/...". */
#pragma once

#include <stdbool.h>

bool library_may_hold(const char *name);

/* The folder that has lib/ in it, or NULL if the program was copied away from it. Release it with
 * free(). */
char *library_find_folder(void);
