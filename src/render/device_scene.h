/* A scene's buffers and grids on a device. */
#pragma once

#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/device/compute.h"

/* A geometry or an image, which may stay from frame to frame. */
typedef struct {
    uint64_t key; /* of what it was made from */
    Geometry geometry;
    const void *texels;
} Resident;

typedef ARRAY(Resident) Residents;

/* A zeroed one is empty. */
typedef struct {
    SceneView view;
    size_t budget; /* in bytes, for what the scene does not use */
    Residents geometries; /* in the scene's order, as are the images */
    Residents images;
    Geometry obbs;
    const float *albedo_tables;
    ARRAY(void *) buffers; /* the rest, which last for one frame */
} DeviceScene;

/* Replaces what was there, but keeps each geometry and image that the new scene has too. */
void device_scene_load(DeviceScene *resident, Device *device, const Scene *scene);

void device_scene_free(DeviceScene *resident, Device *device);
