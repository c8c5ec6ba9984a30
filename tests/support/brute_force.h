/* A loaded scene in which nothing is skipped: every grid is one leaf that lists all its items, and
 * every ray starts inside every OBB. */
#pragma once

#include "tests/support/compiled.h"

/* Its buffers last as long as the device. */
SceneView brute_force_view(const Compiled *compiled);
