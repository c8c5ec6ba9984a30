/* The sums of a render's samples. */
#pragma once

#include <stdint.h>

#include "src/film/settings.h"

typedef struct {
    FilmSettings settings;
    uint32_t samples; /* in each pixel's sum */
    double *sums;     /* red, green and blue for each pixel, row by row from the top */
} Film;

/* A film with no samples yet. */
Film film_create(const FilmSettings *settings);
void film_free(Film *film);
