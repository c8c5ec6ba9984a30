/* The upper level of a scene with instances: an OBB around each, and a grid that lists them. */
#pragma once

#include "src/compile/scene.h"
#include "src/device/compute.h"

/* An OBB has its instance's number. The world has none, since every ray visits it anyway. The
 * overlap groups are linked in `instances`, which is a copy of the scene's. */
Geometry instance_grid_build(Device *device, const Scene *scene, Instance *instances);
