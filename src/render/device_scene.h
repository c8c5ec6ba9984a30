/* A scene's buffers and grids on a device. */
#pragma once

#include "src/base/array.h"
#include "src/device/compute.h"
#include "src/scene/scene.h"

typedef struct {
    uint64_t key; /* of the baked geometry that it was made from */
    Geometry geometry;
} ResidentGeometry;

typedef struct {
    uint64_t key;
    const void *texels;
} ResidentImage;

/* A zeroed one is empty. */
typedef struct {
    SceneView view;
    ARRAY(ResidentGeometry) geometries;
    ARRAY(ResidentImage) images;
    Geometry casings;
    const float *albedo_tables;
    ARRAY(void *) buffers; /* the rest, which last for one frame */
} DeviceScene;

/* Replaces what was there, but keeps each geometry and image that the new scene has too. */
void device_scene_load(DeviceScene *resident, Device *device, const Scene *scene);

void device_scene_free(DeviceScene *resident, Device *device);
