/* A film on a device. */
#pragma once

#include "src/film/film.h"
#include "src/render/waves.h"

/* A zeroed one is empty. */
typedef struct {
    FilmBuffers buffers;
    FilmPlanes planes; /* the same memory, by name */
    Bins bins;
    Pixel *pixels; /* room to list them, unless every pixel of one image takes every sample */
    size_t list_bytes;
} DeviceFilm;

/* Empties it, and gives it the planes that the settings need. A film too large for the device is
 * refused with its size. With `needs_spare_bin`, it has the spare bin even if it has no others. */
bool device_film_clear(DeviceFilm *film, Device *device, const FilmSettings *settings,
                       bool needs_spare_bin, Error *error);

/* The copy must fit the same settings. */
void device_film_read(const DeviceFilm *film, Device *device, Film *copy);
void device_film_write(DeviceFilm *film, Device *device, const Film *copy);

/* Has every wave add to this film, with these settings. */
void device_film_attach(const DeviceFilm *film, WaveSet *set, const PathSettings *settings);

void device_film_free(DeviceFilm *film, Device *device);
