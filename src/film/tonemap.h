/* From scene radiance to display colours: exposure, tone mapping and sRGB encoding. */
#pragma once

#include <stdint.h>

#include "src/film/film.h"

/* 4 if the film is transparent, else 3. */
int display_channel_count(const Film *film);

/* Takes row `y` of the window, counted from its top, as 8-bit sRGB with straight alpha. `above` is
 * the row before it, and zeros for the first. Both last only for the call. */
typedef void TakeDisplayRow(void *user, size_t y, const uint8_t *row, const uint8_t *above);

/* Calls `take` once for each row, from several threads. */
void develop_for_display(const Film *film, TakeDisplayRow *take, void *user);
