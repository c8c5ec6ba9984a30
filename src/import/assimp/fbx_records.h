/* What assimp does not pass on of an FBX, found in the file's own bytes, whether text or binary. */
#pragma once

#include "src/import/contents.h"

/* A copy from which assimp will put each node's "Visibility" in its metadata, as a float. */
Contents fbx_records_for_assimp(const Contents *contents);

void fbx_records_warn_of_omissions(const Contents *contents);
