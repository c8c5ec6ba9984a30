/* Hashes of an evaluated scene. They are taken of the nodes and not of the text, so comments, line
 * endings and the places of files do not change them. Checkpoints and shards store them: a later
 * release must give the same. */
#pragma once

#include <stdint.h>

#include "src/description/description.h"

/* Leaves out the film's size, samples and seed, which the command line may override. It covers
 * what the nodes are at the other keys of their timeline. */
uint64_t hash_nodes(const Description *description);

uint64_t hash_params(const Description *description);
