/* The sums of a render's samples. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "src/film/settings.h"

/* Its planes hold the pixels of film_region, row by row from the top. The planes, `samples` and
 * `bin_unit` are the whole state of a render. */
typedef struct {
    FilmSettings settings;
    uint32_t samples; /* in each pixel's sum; under adaptive sampling, the most that there can be */
    FILM_PLANES(AS_PLANE)
    double bin_unit; /* the radiance that 1 stands for */

    /* Red, green and blue for each pixel of the window, or NULL. If it is there, it is developed as
     * R, G and B. Whoever denoises allocates it, and film_free frees it. */
    float *denoised;
    float *denoised_darkness; /* likewise, of the shadows on catchers */

    /* NULL; or, in place of all those planes, the finished array of each FilmLayer of one view. */
    const float *const *developed;
} Film;

/* The pixels of the image. */
Window film_window(const FilmSettings *settings);

/* The pixels that are rendered: the window, and under adaptive sampling the rest of its tiles. */
Window film_region(const FilmSettings *settings);

uint32_t film_view_count(const FilmSettings *settings);

/* Those of the region, in all the views. */
uint32_t film_pixel_count(const FilmSettings *settings);

/* The index in the planes of the first pixel in the window's row `y`, counted from its top. */
size_t film_row_start(const FilmSettings *settings, uint32_t y);

typedef struct {
    void *data;
    size_t bytes; /* 0 for a plane that the film lacks */
} FilmBuffer;

#define AS_PLANE_INDEX(Type, name) FILM_BUFFER_##name,
enum { FILM_PLANES(AS_PLANE_INDEX) FILM_BUFFER_COUNT };

typedef struct {
    FilmBuffer items[FILM_BUFFER_COUNT];
} FilmBuffers;

/* Every plane, for those who copy a film without looking into it. The sizes depend only on the
 * settings, and not on their `samples`. */
FilmBuffers film_buffers(const Film *film);

/* Whether a film with these settings would have buffers of the same sizes. */
bool film_fits(const Film *film, const FilmSettings *settings);

/* The size of a film's `bins` plane, with the spare bins. */
size_t film_bin_bytes(const FilmSettings *settings);

/* A film with no samples yet. */
Film film_create(const FilmSettings *settings);

/* One of its views, as a film that borrows its memory and must not be freed. */
Film film_of_view(const Film *film, uint32_t view);

void film_drop_denoised(Film *film);
void film_free(Film *film);
