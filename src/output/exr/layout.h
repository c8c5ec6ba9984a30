/* How a film lies in an EXR, which the writer and the reader of shards must agree on. */
#pragma once

#include <openexr.h>

#include "src/film/channels.h"

/* A film's channels in the order that a file holds them. The caller releases them. */
Channel *exr_sorted_channels(const FilmSettings *settings, size_t *count);

exr_attr_box2i_t exr_box_of(Window window);
