/* Views that share a launch, so that small images fill a card. */
#pragma once

#include "src/compile/scene.h"
#include "src/device/compute.h"

/* How many views from `first`, which the scene must serve, are to share a film. It depends on the
 * scene alone, so that a checkpoint fits any device. */
uint32_t count_shared_views(const Scene *scene, uint32_t first);

/* Those that the scene's film holds. */
Views views_load(Device *device, const Scene *scene);

void views_free(Views *views, Device *device);
