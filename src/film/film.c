#include "src/film/film.h"

#include <stdlib.h>

#include "src/base/memory.h"

size_t film_bin_bytes(const FilmSettings *settings)
{
    return 3 * sizeof(uint64_t) * (settings->bins.count + 1) * settings->width * settings->height;
}

Film film_create(const FilmSettings *settings)
{
    size_t pixels = (size_t)settings->width * settings->height;
    return (Film){.settings = *settings,
                  .sums = allocate(pixels, 3 * sizeof(double)),
                  .bins = settings->bins.count > 0 ? allocate(film_bin_bytes(settings), 1) : NULL};
}

void film_free(Film *film)
{
    free(film->sums);
    free(film->bins);
    *film = (Film){0};
}
