/* What assimp does not pass on of an FBX, found in the file's own bytes, whether text or binary. */
#pragma once

#include "src/import/contents.h"

/* Makes assimp put each node's "Visibility" in its metadata, as a float. */
void fbx_records_expose_visibility(Contents *contents);

void fbx_records_warn_of_omissions(const Contents *contents);
