/* A scene's buffers and grids on a device. All that can be large is kept in a store, by content, so
 * that later scenes find it there. */
#pragma once

#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/render/grid/scene_grids.h"

/* A zeroed one is empty, and keeps nothing idle. It must not move once it has been loaded. */
typedef struct {
    SceneView view;
    SceneGrids grids;
    const float *photon_source_cdf;
    ARRAY(void *) buffers; /* the small arrays, which are uploaded for each scene */

    Device *device;
    Store store;
    size_t budget;         /* in bytes, for what the scene does not use */
    size_t resident_bytes; /* all that the store holds on the device */
} DeviceScene;

/* Unloads the last scene. What this one does not use becomes idle, and is evicted as far as the
 * budget says. Loading does this too; call it earlier to make room for something else. */
void device_scene_retain(DeviceScene *loaded, Device *device, const Scene *scene);

/* Uploads and builds what is not resident yet. If the device fails, the view is not usable, but the
 * store holds nothing that is incomplete. */
void device_scene_load(DeviceScene *loaded, Device *device, const Scene *scene);

void device_scene_free(DeviceScene *loaded, Device *device);
