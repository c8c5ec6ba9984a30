/* Hands a film's colour, albedo and normal to the denoiser. */
#pragma once

#include "src/film/denoise.h"
#include "src/film/film.h"

/* Gives the film its `denoised` plane. Its settings must ask for denoising. */
bool denoise_film(Denoiser *denoiser, Film *film, Error *error);
