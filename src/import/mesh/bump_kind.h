/* Exporters name normal maps and height maps alike as "bump", so only the image tells which. */
#pragma once

#include "src/import/image/texels.h"

/* Whether the image is blue on average, as tangent-space normals are. Heights are grey. */
bool looks_like_normal_map(const Texels *image);
