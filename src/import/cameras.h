/* Reads the cameras of a NeRF transforms.json, as Blender's scripts, instant-ngp and nerfstudio
 * write it. */
#pragma once

#include "src/base/array.h"
#include "src/base/error.h"
#include "src/import/file_record.h"

/* The lens is as the file gives it, and file_camera_intrinsics completes it. Pairs are x, then y.
 */
typedef struct {
    double to_world[16]; /* row by row, in OpenGL's axes; it may scale, but not mirror */
    uint32_t width;      /* of the picture; both are 0 if the file does not say */
    uint32_t height;
    double focal[2];      /* in pixels, or 0 */
    double angle[2];      /* of the view, in radians, or 0; one of these four is not */
    double center[2];     /* in pixels; NaN for the middle */
    double distortion[5]; /* OpenCV's k1, k2, p1, p2 and k3 */
    char *file_path;      /* as written, or NULL */
} FileCamera;

typedef struct {
    ARRAY(FileCamera) cameras; /* in the file's order; there is at least one */
    FileRecords sources;
} CameraFile;

/* The file must be freed, even after a failure. */
bool camera_file_read(CameraFile *file, const char *path, Error *error);

void camera_file_free(CameraFile *file);

/* Gives fx, fy, cx and cy for a film of this size. A camera with a size of its own is scaled with
 * the height, as --size does; any other takes the film for its picture. */
void file_camera_intrinsics(const FileCamera *camera, uint32_t width, uint32_t height,
                            double intrinsics[4]);
