/* A PLY file's header, which lists its elements and the properties that each record of them has. */
#pragma once

#include <stdint.h>

#include "src/base/array.h"
#include "src/import/cursor.h"

typedef enum { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

/* The integers come first. */
typedef enum {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} PlyType;

#define PLY_CONSTANT_HARMONIC 0.28209479177387814 /* 1 / (2 sqrt(pi)) */

/* What a property's name means. A vector's components are adjacent. */
typedef enum {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_U,
    PLY_V,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_SH_RED, /* the constant term of a Gaussian splat's spherical harmonics */
    PLY_SH_GREEN,
    PLY_SH_BLUE,
    PLY_MIN_X, /* from here to PLY_PACKED_COLOR, see ply_chunks.h */
    PLY_MIN_Y,
    PLY_MIN_Z,
    PLY_MIN_R,
    PLY_MIN_G,
    PLY_MIN_B,
    PLY_MAX_X,
    PLY_MAX_Y,
    PLY_MAX_Z,
    PLY_MAX_R,
    PLY_MAX_G,
    PLY_MAX_B,
    PLY_PACKED_POSITION,
    PLY_PACKED_COLOR,
    PLY_TEXTURE_NUMBER,
    PLY_CORNERS,    /* a list of vertex indices */
    PLY_CORNER_UVS, /* a list with u and v for each corner */
    PLY_IGNORED,
    PLY_ROLE_COUNT
} PlyRole;

typedef struct {
    Word name;
    PlyRole role;
    PlyType type; /* of the value, or of a list's items */
    bool is_list;
    PlyType length_type;
} PlyProperty;

typedef struct {
    Word name;
    uint64_t count;
    ARRAY(PlyProperty) properties;
} PlyElement;

typedef struct {
    PlyEncoding encoding;
    ARRAY(PlyElement) elements;
    ARRAY(Word) texture_names;
} PlyHeader;

/* Fills a zeroed header and leaves the cursor at the data, which is known to be long enough for the
 * counts: they are safe to allocate by. */
bool ply_header_read(PlyHeader *header, Cursor *cursor);

void ply_header_free(PlyHeader *header);

/* NULL if there is none. */
const PlyProperty *ply_find_property(const PlyElement *element, PlyRole role);

static inline size_t ply_type_size(PlyType type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}
