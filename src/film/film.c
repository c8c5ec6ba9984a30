#include "src/film/film.h"

#include <stdlib.h>

#include "src/base/memory.h"

Film film_create(const FilmSettings *settings)
{
    size_t pixels = (size_t)settings->width * settings->height;
    return (Film){.settings = *settings, .sums = allocate(pixels, 3 * sizeof(double))};
}

void film_free(Film *film)
{
    free(film->sums);
    *film = (Film){0};
}
