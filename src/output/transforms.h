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
} Transforms;

/* Warns if the format has no words for the camera. */
void transforms_warn_of(const ImageCamera *camera);

/* Appends a camera. Of the image, only the camera and the film's settings are read. `picture` is
 * the path of its first image, or NULL if it has none. */
void transforms_add(Transforms *transforms, const Image *image, const char *picture);

/* Keeps only the first `count` cameras. */
void transforms_truncate(Transforms *transforms, size_t count);

bool transforms_save(const Transforms *transforms, const char *path, Error *error);

void transforms_free(Transforms *transforms);
