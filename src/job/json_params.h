/* Values for a scene's params, given as a JSON object. */
#pragma once

#include "parser/document.h"
#include "src/base/arena.h"
#include "src/base/array.h"

typedef ARRAY(JobParam) JobParams;

/* Appends the object's members, with their texts in the arena. Fails with STATUS_BAD_SCENE. */
bool json_params_read(JobParams *params, Arena *arena, const char *json, size_t length,
                      Error *error);

/* The value of the last one with this name, or NULL. */
const char *json_params_find(const JobParams *params, const char *name);

uint64_t json_params_hash(uint64_t seed, const JobParams *params);
