/* Showing text from a user's file, so that it cannot drive the terminal. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* The bytes of the first character, or 0 if it is not UTF-8 or is a control character, such as a
 * tab or one that reorders the text around it. `length` is at least 1. */
size_t printable_size(const char *text, size_t length);

/* Writes '?' for each character that is not printable but the tab, and for each stray byte. */
void write_printable(FILE *stream, const char *text, size_t length);

/* The same, in place. Gives the new length, and does not terminate the text. */
size_t make_printable(char *text, size_t length);
