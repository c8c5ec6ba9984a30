/* A film, with a record of how it was made, written in the format that a file's name asks for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/arena.h"
#include "src/base/error.h"
#include "src/film/camera.h"
#include "src/film/film.h"
#include "src/output/stamp.h"

/* The kind of device of a film whose samples come from more than one. */
#define MIXED_DEVICES "mixed"

typedef struct {
    const char *name;
    const char *value;
} ImageParam;

/* Nothing here depends on the date, the timing or the threads, so equal renders are equal files. */
typedef struct {
    const Film *film;
    int frame;
    const char *device_kind; /* "cpu" or "cuda" */
    const ImageParam *params;
    size_t param_count;
    ImageCamera camera;
    float world_to_camera[16];
    float world_to_ndc[16];
    bool has_world_to_ndc;
    const ImageParam *attributes; /* those of the film's channels */
    size_t attribute_count;
    Fingerprint fingerprint;
    bool has_converged; /* adaptive sampling would take no more samples */
    bool is_durable;    /* writing it waits for the disk */
} Image;

ImageStamp image_stamp(const Image *image);

/* The camera of the picture that is written: a crop moves cx and cy. */
ImageCamera image_cropped_camera(const Image *image);

/* For messages: the suffixes of the formats that can be written. */
#define IMAGE_SUFFIXES ".exr, .png, .jpg or .npz"

/* Whether the name ends as that of a format that can be written. */
bool image_name_is_known(const char *path);

/* Finds out, before rendering, whether a film of this size could be written there. */
bool image_check_writable(const char *path, const FilmSettings *settings, Error *error);

bool image_write(const char *path, const Image *image, Error *error);

/* False unless the file is a whole image that this program wrote. */
bool image_read_stamp(const char *path, ImageStamp *stamp);

/* Gives the image its own copies of its strings. */
void image_keep_strings(Image *image, Arena *arena);
