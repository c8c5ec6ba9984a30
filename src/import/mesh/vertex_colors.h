/* Decodes vertex colours, whose encoding no mesh format states. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Stands in the components of a vertex that has no colour, and becomes white. */
#define VERTEX_COLOR_UNSET (-1.0f)

/* Works in place, on all of a file's components at once, since together they show the encoding.
 * Whole numbers are 8-bit or 16-bit sRGB, if the file declares them so or some exceed 1. Fractions
 * that are all 255ths are 8-bit sRGB too. Any others are linear already. */
void vertex_colors_to_linear(float *components, size_t count, bool declared_whole);
