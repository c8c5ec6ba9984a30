/* A compiled camera: all that one view has of its own. */
#pragma once

#include "kernels/medium/volume.h"
#include "src/film/camera.h"

typedef struct {
    Camera camera;
    double shutter;            /* in frames; a scene is compiled for one length of it */
    Medium medium;             /* around it */
    ImageCamera record;        /* for the outputs, as are the rest */
    float world_to_camera[16]; /* as OpenEXR defines them: left-handed, row vectors */
    float world_to_ndc[16];
    bool has_world_to_ndc; /* a panorama has none */
} Viewpoint;
