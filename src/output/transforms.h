/* A NeRF transforms.json: the cameras of a job's views and frames, with nerfstudio's names. */
#pragma once

#include "src/base/array.h"
#include "src/output/image.h"

#define TRANSFORMS_SUFFIX ".json"

typedef struct {
    ImageCamera camera; /* cropped */
    uint32_t width;
    uint32_t height;
    char *picture; /* or NULL */
} TransformsFrame;

/* A zeroed one is empty. One thread at a time may use it. */
typedef struct {
    ARRAY(TransformsFrame) frames;
    bool has_warned;
} Transforms;

/* Appends a camera, and warns if the format has no words for it. Of the image, only the camera and
 * the film's settings are read. `picture` is the path of its first image, or NULL if it has none.
 */
void transforms_add(Transforms *transforms, const Image *image, const char *picture);

bool transforms_save(const Transforms *transforms, const char *path, Error *error);

void transforms_free(Transforms *transforms);
