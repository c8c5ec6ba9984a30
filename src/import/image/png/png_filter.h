/* PNG's filters, which store each byte as its difference from a prediction. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Pixels are moved as whole vectors, so each row needs this much room after it. */
enum { PNG_ROW_SLACK = 8 };

/* Restores the `size` bytes of a row, given the restored one above it. `stored` starts with the
 * filter's type, and `step` is the bytes of a pixel, or 1. False if there is no such type. */
bool png_unfilter(uint8_t *restrict row, const uint8_t *restrict above,
                  const uint8_t *restrict stored, size_t size, size_t step);
