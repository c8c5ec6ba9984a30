/* How many samples to ask of the renderer at a time. Each call ends with a card half idle, so calls
 * should be few; but progress and previews happen only between them. */
#pragma once

#include <stdint.h>

/* A sample's cost is not known yet, so the first batch is no more than fills the device. On a card,
 * that may be the whole of a dataset's image. */
uint32_t first_batch(uint64_t paths_per_sample, uint32_t filling_paths, uint32_t remaining);

/* The batch to follow one of `samples` that took `seconds`: about a quarter of a second's worth of
 * the `remaining` samples. */
uint32_t next_batch(uint32_t samples, double seconds, uint32_t remaining);

/* At the pace of that batch, how many of the remaining samples can be begun in `seconds_left`. */
uint32_t samples_in_time(uint32_t samples, double seconds, uint32_t remaining, double seconds_left);
