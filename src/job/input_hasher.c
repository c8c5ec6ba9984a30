#include "src/job/input_hasher.h"

#include "src/base/map.h"
#include "src/description/hash.h"

static bool hash_description(void *argument, Error *error)
{
    (void)error;
    InputHasher *hasher = argument;
    hasher->hashes.params = hash_params(hasher->description);
    hasher->hashes.scene = hash_nodes(hasher->description);
    return true;
}

bool input_hasher_start_nodes(InputHasher *hasher, const Description *description, Error *error)
{
    hasher->description = description;
    return task_start(&hasher->node_task, hash_description, hasher, error);
}

void input_hasher_add_assets(InputHasher *hasher, const Scene *scene)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < scene->asset_hashes.count; i++) {
        hash = hash_bytes(hash, &scene->asset_hashes.items[i], sizeof(uint64_t));
    }
    hasher->hashes.assets = hash;
}

InputHashes input_hasher_wait(InputHasher *hasher)
{
    Error none;
    task_wait(&hasher->node_task, &none);
    return hasher->hashes;
}

void input_hasher_free(InputHasher *hasher)
{
    task_free(&hasher->node_task);
}
