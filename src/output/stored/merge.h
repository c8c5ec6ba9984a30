/* Turns a shard's channels back into sums, and adds them to a film: the reverse of developing. */
#pragma once

#include "src/output/stored/shard_file.h"

/* A film with no samples yet, that this shard and its fellows can be added to. */
Film merge_begin(const ShardFile *shard);

/* Holds a few rows of the shard at a time, on each thread of the caller's OpenMP team. */
bool merge_add(Film *film, const ShardFile *shard, Error *error);
