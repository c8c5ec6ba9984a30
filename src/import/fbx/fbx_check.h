/* Whether an FBX file holds what it declares. assimp allocates what an array claims, recurses as
 * deep as the file nests, and takes a text that is cut off for a whole one. */
#pragma once

#include "src/import/contents.h"

bool fbx_check(const Contents *contents, Error *error);
