/* Decompresses a gzipped file in memory. */
#pragma once

#include "src/import/contents.h"

bool gzip_has_magic(const char *bytes, size_t size);

/* Fills empty contents from every member of the gzip. Like gunzip, it ignores trailing garbage. */
bool gzip_decompress(Contents *contents, const char *bytes, size_t size, Error *error);
