/* The command's own error messages. The library words all the others. */
#pragma once

#include <stdbool.h>

/* Writes "render: error: ..." to standard error. It is false, so that a caller can return it. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);
