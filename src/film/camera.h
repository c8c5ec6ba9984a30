/* The camera that took an image, as datasets describe one. */
#pragma once

#include "kernels/camera/camera.h"

typedef struct {
    double to_world[16]; /* row by row; the camera looks along its -Z, with +Y up */
    /* fx, fy, cx and cy, in pixels of the whole film, whose first pixel has its centre at
     * (0.5, 0.5). fx and fy are 1 / Camera.pixel_size: so pixels to a unit of length in an
     * orthographic view, and to a radian in a panorama. */
    double intrinsics[4];
    double distortion[5]; /* OpenCV's k1, k2, p1, p2 and k3 */
    Projection projection;
} ImageCamera;
