#include "src/import/mesh/ply/ply_chunks.h"

/* Early files give no ranges for the colours, which then run from 0 to 1. */
PlyChunk ply_chunk_of(const PlyRecord *record, const PlyElement *element)
{
    PlyChunk chunk;
    for (PlyRole i = 0; i < 6; i++) {
        bool is_given = ply_find_property(element, PLY_MAX_X + i) != NULL;
        chunk.least[i] = record->values[PLY_MIN_X + i];
        chunk.most[i] = is_given ? record->values[PLY_MAX_X + i] : 1;
    }
    return chunk;
}

static double unpack(const PlyChunk *chunk, int range, double packed, int shift, int bits)
{
    uint32_t word = packed >= 0 && packed <= UINT32_MAX ? (uint32_t)packed : 0;
    uint32_t largest = (1u << bits) - 1;
    double fraction = (double)(word >> shift & largest) / largest;
    return chunk->least[range] + fraction * (chunk->most[range] - chunk->least[range]);
}

void ply_chunk_unpack(const PlyChunk *chunk, PlyRecord *vertex)
{
    double *values = vertex->values;
    values[PLY_X] = unpack(chunk, 0, values[PLY_PACKED_POSITION], 21, 11);
    values[PLY_Y] = unpack(chunk, 1, values[PLY_PACKED_POSITION], 11, 10);
    values[PLY_Z] = unpack(chunk, 2, values[PLY_PACKED_POSITION], 0, 11);
    for (int i = 0; i < 3; i++) {
        double color = unpack(chunk, 3 + i, values[PLY_PACKED_COLOR], 24 - 8 * i, 8);
        values[PLY_SH_RED + i] = (color - 0.5) / PLY_CONSTANT_HARMONIC;
    }
}
