/* Which of an EXR's parts and channels are the picture. */
#pragma once

#include <openexr.h>
#include <stdbool.h>

typedef struct {
    int part;
    int channels[4]; /* of r, g, b and a: an index in the part's list, or -1; grey repeats one */
    bool has_chroma; /* RY and BY complete a Y, or some other channel is subsampled as they are */
    bool is_subsampled;
    bool is_main; /* the channels have the standard names, without a prefix */
} ExrLayer;

/* Takes the first part with R, G, B or Y; or else a layer that is named as the whole picture, such
 * as "ViewLayer.Combined.R"; or else the first layer with those; or else the first channel, as
 * grey. False if all the parts are deep. */
bool exr_choose_layer(exr_const_context_t file, ExrLayer *layer);
