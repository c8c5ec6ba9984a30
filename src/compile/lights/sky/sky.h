/* A `sky` node's air becomes an image, so that the kernels see only an environment map and a sun.
 *
 *   spectrum.c       wavelengths, and their colours
 *   air.c            the air's constituents, and rays through them
 *   diffuse_light.c  the light that has been scattered before
 *   radiance.c       what is seen from the ground in one direction
 *   sky.c            the image of that, and the sun */
#pragma once

#include "src/compile/compiler.h"
#include "src/compile/lights/sky/air.h"

/* For a strength of 1 and an azimuth of 0. */
typedef struct {
    EnvironmentMap map; /* but for its axes and its tables */
    Vec3 toward_sun;
    Vec3 sun_irradiance; /* if the horizon hid none of its disc; 0 if it hides all */
} Daylight;

/* Adds the image to the scene's textures. */
Daylight daylight_of(Compiler *compiler, const Node *sky);
