/* Gaussian splats as SuperSplat compresses them. Each record of the element "chunk" has the ranges
 * for 256 vertices, whose positions and colours are fractions of those, packed into integers. */
#pragma once

#include "src/import/mesh/ply/ply_record.h"

enum { PLY_CHUNK_VERTICES = 256 };

/* x, y and z, and then red, green and blue. */
typedef struct {
    double least[6];
    double most[6];
} PlyChunk;

PlyChunk ply_chunk_of(const PlyRecord *record, const PlyElement *element);

/* Gives a vertex's record the position and the constant harmonics that it has packed. */
void ply_chunk_unpack(const PlyChunk *chunk, PlyRecord *vertex);
