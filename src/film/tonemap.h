/* From scene radiance to display colours: exposure, tone mapping and sRGB encoding. */
#pragma once

#include <stdint.h>

#include "src/film/film.h"

/* 4 if the film is transparent, else 3. */
int display_channel_count(const Film *film);

/* The film's window as 8-bit sRGB, row by row from the top, with straight alpha. The caller
 * releases it. */
uint8_t *develop_for_display(const Film *film);
