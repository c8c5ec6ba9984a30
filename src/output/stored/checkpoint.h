/* A render's film, saved so that it can go on. Later releases must still read version 1, which
 * tests/output/version1 holds a sample of. Numbers are little-endian, and text is padded with
 * zeros, of which there is at least one.
 *
 *     bytes
 *         8  "RENDERCK"
 *         4  the format's version
 *         4  the samples in the film
 *         4  the samples that the render was to take
 *         4  the number of planes
 *         8  the film's bin_unit, a double
 *        32  the program and its version
 *        16  the kind of device
 *       256  the fingerprint, as fingerprint.h gives it
 *
 * Then, for each plane that the film has:
 *
 *        16  its name in kernels/film/planes.h
 *         8  its size in bytes
 *            its items, as they are declared there
 *
 * The last 4 bytes are the CRC-32 of all the others. Changing a plane's items needs a new version.
 */
#pragma once

#include "src/output/image.h"

/* It points into the bytes that it was parsed from. */
typedef struct {
    const char *path;
    uint32_t samples;
    uint32_t planned_samples;
    double bin_unit;
    const char *software;
    const char *device_kind;
    Fingerprint fingerprint;
    FilmBuffers planes; /* read-only, and not aligned */
    FilmBuffer mapping; /* if it was opened from a file */
} Checkpoint;

/* It is on the disk when this returns. */
bool checkpoint_write(const char *path, const Image *image, Error *error);

/* Takes any bytes at all, and allocates nothing. `path` is only for messages. */
bool checkpoint_parse(Checkpoint *checkpoint, const void *bytes, size_t size, const char *path,
                      Error *error);

/* Maps and parses a file. Close it even after a failure. */
bool checkpoint_open(Checkpoint *checkpoint, const char *path, Error *error);

/* Fills a film of the settings that the checkpoint was made with. */
bool checkpoint_read_film(const Checkpoint *checkpoint, Film *film, Error *error);

/* Accepts a zeroed one. */
void checkpoint_close(Checkpoint *checkpoint);
