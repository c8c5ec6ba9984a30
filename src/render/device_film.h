/* A film's sums on a device. */
#pragma once

#include "src/device/compute.h"
#include "src/film/film.h"

/* A zeroed one is empty. */
typedef struct {
    uint32_t pixels;
    double *sums;
    Bins bins;
    size_t bin_bytes;
} DeviceFilm;

/* Empties it, and makes it of this size. A film too large for the device is refused with its size.
 * With `needs_spare_bin`, it has the spare bin even if it has no others. */
bool device_film_clear(DeviceFilm *film, Device *device, const FilmSettings *settings,
                       bool needs_spare_bin, Error *error);

void device_film_read(const DeviceFilm *film, Device *device, Film *copy);
void device_film_write(DeviceFilm *film, Device *device, const Film *copy);
void device_film_free(DeviceFilm *film, Device *device);
