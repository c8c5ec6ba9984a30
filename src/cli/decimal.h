/* Numbers as a command line has them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads the digits at *text, always as decimal, and moves past them. Fails if there are none or the
 * number lies outside [least, most]. Unlike strtoul, it takes no sign and no space. */
bool read_decimal(const char **text, uint32_t least, uint32_t most, uint32_t *value);

/* Reads digits that may have a decimal point among them, and moves past them. */
bool read_fraction(const char **text, double *value);

/* Moves past `expected` if it comes next. */
bool read_character(const char **text, char expected);
