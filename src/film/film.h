/* The sums of a render's samples. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "src/film/settings.h"

typedef struct {
    FilmSettings settings;
    uint32_t samples; /* in each pixel's sum */
    double *sums;     /* red, green and blue for each pixel, row by row from the top */
    uint64_t
        *bins; /* the same for each of a pixel's bins and a spare one, in fixed point; or NULL */
    double bin_unit; /* the radiance that 1 stands for */
} Film;

/* Of a film's `bins`, with the spare ones. */
size_t film_bin_bytes(const FilmSettings *settings);

/* A film with no samples yet. */
Film film_create(const FilmSettings *settings);
void film_free(Film *film);
