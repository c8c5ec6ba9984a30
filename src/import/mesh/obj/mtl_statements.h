/* One material's statements in an MTL: as they are written, and what they mean to a renderer. */
#pragma once

#include "src/import/cursor.h"
#include "src/import/mesh/mesh.h"

typedef enum {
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
    MTL_NORM,
    MTL_BUMP,
    MTL_KEY_COUNT
} MtlKey;

/* What is said about one key: a value, a map, both or neither. */
typedef struct {
    bool has_value;
    float value[3]; /* a single number fills all three */
    MeshMap map;
    float bump_multiplier;
} MtlEntry;

typedef struct {
    MtlEntry entries[MTL_KEY_COUNT];
} MtlStatements;

/* Each reads the rest of a line. Of a map, it sets all but the path, and gives the name. */
bool mtl_read_value(MtlEntry *entry, Cursor *cursor);
bool mtl_read_map(MtlEntry *entry, Cursor *cursor, Word *file_name);

/* Changes a material that has default values. It gets its own copies of the paths. */
void mtl_convert(const MtlStatements *statements, MeshMaterial *material);
