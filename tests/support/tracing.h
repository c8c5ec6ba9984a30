/* Sends a test's own rays through the real tracing passes. */
#pragma once

#include "src/device/compute.h"

/* Nearest hits, for rays of any length. The caller releases them. */
Hit *trace_nearest(Device *device, const SceneView *scene, const Ray *rays, uint32_t count);

/* Whether anything lies within each ray's t_max. The caller releases them. */
bool *trace_blocked(Device *device, const SceneView *scene, const Ray *rays, uint32_t count);
