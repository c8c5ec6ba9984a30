/* Turns a shard's channels back into sums, and adds them to a film: the reverse of developing. */
#pragma once

#include "src/output/stored/shard_file.h"

/* A film with no samples yet, to which this shard and the rest of its set can be added. */
Film merge_begin(const ShardFile *shard);

/* Holds a few rows of the shard at a time, on each thread of the caller's OpenMP team. */
bool merge_add(Film *film, const ShardFile *shard, Error *error);
