/* Rewrites what is valid in a COLLADA file, but that assimp 5.2 refuses or misreads. */
#pragma once

#include "src/import/contents.h"

/* Replaces the bytes, and leaves the old ones to their owner. */
void collada_text_for_assimp(Contents *contents);
