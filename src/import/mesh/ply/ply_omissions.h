/* What a PLY file may hold that would change the picture, and that the reader leaves out. */
#pragma once

#include "src/import/mesh/ply/ply_header.h"

/* Gives one warning that names them all, if there are any. */
void ply_warn_of_omissions(const PlyHeader *header, bool has_partial_alpha, const char *path);
