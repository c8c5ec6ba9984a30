/* The hashes of a frame's inputs, for its fingerprint. The nodes are hashed in the background,
 * while the frame is compiled, built and sampled. The assets were hashed as they were read. */
#pragma once

#include <stdint.h>

#include "src/compile/scene.h"
#include "src/description/description.h"
#include "src/job/task.h"
#include "src/output/stored/fingerprint.h"

/* A zeroed one is idle. */
typedef struct {
    Task node_task;
    const Description *description;
    InputHashes hashes;
} InputHasher;

/* The description must stay as it is until the wait. */
bool input_hasher_start_nodes(InputHasher *hasher, const Description *description, Error *error);

void input_hasher_add_assets(InputHasher *hasher, const Scene *scene);

/* Asking again costs nothing. */
InputHashes input_hasher_wait(InputHasher *hasher);

void input_hasher_free(InputHasher *hasher);
