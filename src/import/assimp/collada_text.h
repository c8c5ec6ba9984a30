/* Rewrites what is valid in a COLLADA file, but that assimp 5.2 refuses or misreads. */
#pragma once

#include "src/import/contents.h"

/* Gives new contents, with the same path. */
Contents collada_text_for_assimp(const Contents *contents);
