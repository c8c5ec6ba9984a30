/* What KHR_meshopt_compression adds to the older extension, and meshoptimizer 0.18 cannot decode.
 * Both follow the appendices of its specification. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MESHOPT_VERSION_1 = 0xA1, MESHOPT_MAX_STRIDE = 256 };

/* The stride is a multiple of 4. False if the stream is damaged. */
bool decode_attributes_v1(uint8_t *target, size_t count, size_t stride, const uint8_t *source,
                          size_t size);

/* From YCoCg to RGB, in place. The stride is 4 or 8. */
void decode_color_filter(void *elements, size_t count, size_t stride);
