/* How many samples to ask of the renderer at a time. Each call ends with a card half idle, so calls
 * should be few; but progress and previews happen only between them. */
#pragma once

#include <stdint.h>

/* The first batch is one sample, since a sample's cost is not known yet. */
enum { FIRST_BATCH = 1 };

/* The batch to follow one of `samples` that took `seconds`: about a quarter of a second's worth of
 * the `remaining` samples. */
uint32_t next_batch(uint32_t samples, double seconds, uint32_t remaining);

/* At the pace of that batch, how many of the remaining samples can be begun in `seconds_left`. */
uint32_t samples_in_time(uint32_t samples, double seconds, uint32_t remaining, double seconds_left);
