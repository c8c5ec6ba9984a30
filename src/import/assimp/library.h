/* assimp, loaded when a file first needs it, since loading it takes longer than a small render. */
#pragma once

#include <assimp/scene.h>

#include "src/import/contents.h"

/* Call it before the rest, and before forking. Any thread may. `path` is for the message. */
bool assimp_load(const char *path, Error *error);

/* `suffix` picks the importer. Gives NULL if it fails. assimp has one log and one error message for
 * a whole process, so each import needs a process of its own. */
const struct aiScene *assimp_import(const Contents *contents, const char *suffix, Error *error);

/* Each of these ends in the three arguments that an AI_MATKEY macro stands for. The first two leave
 * the result as it is if the material lacks the key. */
bool assimp_floats(const struct aiMaterial *material, float *values, unsigned count,
                   const char *key, unsigned type, unsigned index);
bool assimp_string(const struct aiMaterial *material, struct aiString *string, const char *key,
                   unsigned type, unsigned index);
int assimp_integer(const struct aiMaterial *material, int fallback, const char *key, unsigned type,
                   unsigned index);
