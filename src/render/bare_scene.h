/* The bare scene, against which a shadow is measured: the scene with only its catchers and lights.
 * It keeps the scene's geometry and grids, and has tables in which all else is fully cut out. */
#pragma once

#include "src/compile/scene.h"
#include "src/device/compute.h"

BareScene bare_scene_load(Device *device, const Scene *scene);

/* Turns a view of that scene into one of the bare scene. */
void bare_scene_apply(const BareScene *bare, SceneView *view);

/* Accepts a zeroed one, and leaves one. */
void bare_scene_free(BareScene *bare, Device *device);
