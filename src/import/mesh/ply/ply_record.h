/* Reads a PLY file's data a record at a time, alike for text and for either byte order. */
#pragma once

#include "src/import/mesh/ply/ply_header.h"

typedef struct {
    Cursor cursor; /* the cursor in binary data too */
    PlyEncoding encoding;
    const char *record_start;
} PlyData;

/* A double holds any index or coordinate that is of use. */
typedef ARRAY(double) PlyList;

/* Only what the element has properties for is changed by reading. */
typedef struct {
    double values[PLY_ROLE_COUNT];
    PlyList lists[PLY_ROLE_COUNT];
} PlyRecord;

bool ply_record_read(PlyRecord *record, const PlyElement *element, PlyData *data);

/* A short cut for the commonest faces: little-endian, with only a list of 32-bit indices. It reads
 * records for as long as they are valid triangles, into room for all the element's, and gives their
 * count. ply_record_read takes over from there. */
size_t ply_read_plain_triangles(uint32_t *indices, uint32_t vertex_count, const PlyElement *element,
                                PlyData *data);

void ply_record_free(PlyRecord *record);

/* Sets the error, with the line or byte offset of the latest record. */
PRINTF_LIKE(2) void ply_set_error(const PlyData *data, const char *format, ...);
#define ply_fail(data, ...) (ply_set_error(data, __VA_ARGS__), false)

/* Skips the white space of text, and tells whether there is more data. */
bool ply_has_more(PlyData *data);
