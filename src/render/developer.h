/* Denoises and develops a film where it lies, on its device. */
#pragma once

#include "src/film/channels.h"
#include "src/film/denoise.h"
#include "src/render/device_film.h"

typedef struct {
    Device *device;
    FilmSettings settings;
    Undeveloped film; /* it owns the denoised planes */
} Developer;

/* The film must not change until developer_end. */
Developer developer_begin(Device *device, const DeviceFilm *film, const FilmSettings *settings,
                          uint32_t samples);

/* What is developed afterwards is denoised. A denoiser on the same card takes the pixels where they
 * are; any other takes them through the host. */
bool developer_denoise(Developer *developer, Denoiser *denoiser, Error *error);

/* Fills the device's `values` with a layer, as [views][height][width][channels]. */
void developer_fill_layer(const Developer *developer, size_t layer, float *values);

/* The same for the host's. */
void developer_read_layer(const Developer *developer, size_t layer, float *values);

/* Gives the host's copy of the film its denoised planes. */
void developer_read_denoised(const Developer *developer, Film *copy);

/* Waits for the work. It leaves the error alone unless the device has failed. */
bool developer_end(Developer *developer, Error *error);
