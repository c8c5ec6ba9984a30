/* One material's statements in an MTL, as they are written. */
#pragma once

#include "src/import/cursor.h"
#include "src/import/mesh/mesh.h"

typedef enum {
    MTL_KA,
    MTL_KD,
    MTL_KS,
    MTL_KE,
    MTL_TF,
    MTL_NS,
    MTL_NI,
    MTL_D,
    MTL_TR,
    MTL_ILLUM,
    MTL_PR,
    MTL_PM,
    MTL_PC,
    MTL_PCR,
    MTL_PS,
    MTL_ANISO,
    MTL_ANISOR,
    MTL_NORM,
    MTL_BUMP,
    MTL_KEY_COUNT
} MtlKey;

/* What is said about one key: a value, a map, both or neither. */
typedef struct {
    bool has_value;
    float value[3]; /* a single number fills all three */
    MeshMap map;
    float gain; /* of the map's values */
    float bump_multiplier;
} MtlEntry;

typedef struct {
    MtlEntry entries[MTL_KEY_COUNT];
} MtlStatements;

typedef ARRAY(Word) Words;

/* Each reads the rest of a line, and adds to `ignored` the options that would change the picture
 * but are not kept. Of a map, it sets all but the path, and gives the name. */
bool mtl_read_value(MtlEntry *entry, Cursor *cursor, Words *ignored);
bool mtl_read_map(MtlEntry *entry, MtlKey key, Cursor *cursor, Word *file_name, Words *ignored);
