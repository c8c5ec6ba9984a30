/* Hashes a frame's nodes and asset files in the background, while the frame is compiled, built and
 * sampled. Like the scene's cache, it reads each file once for all frames. */
#pragma once

#include <stdint.h>

#include "src/base/map.h"
#include "src/compile/scene.h"
#include "src/description/description.h"
#include "src/job/task.h"
#include "src/output/stored/fingerprint.h"

/* A zeroed one is idle. */
typedef struct {
    Task node_task;
    Task asset_task;
    const Description *description;
    const Scene *scene;
    InputHashes hashes;
    Map index_by_path;
    ARRAY(uint64_t) file_hashes;
} InputHasher;

/* The document and the scene must stay as they are until the wait. */
bool input_hasher_start_nodes(InputHasher *hasher, const Description *description, Error *error);
bool input_hasher_start_assets(InputHasher *hasher, const Scene *scene, Error *error);

/* Asking again costs nothing. */
InputHashes input_hasher_wait(InputHasher *hasher);

void input_hasher_free(InputHasher *hasher);
