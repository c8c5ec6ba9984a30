/* An OBJ's rarer lines: smoothing groups, ZBrush's colours, and what the renderer cannot draw. */
#pragma once

#include "src/import/cursor.h"
#include "src/import/mesh/mesh_builder.h"

/* A smoothing group lasts until the next one starts. */
typedef struct {
    uint32_t first_triangle;
    uint32_t group; /* 0 for none */
} SmoothingRun;

enum { OBJ_OMISSION_COUNT = 9 };

/* It starts zeroed. */
typedef struct {
    ARRAY(SmoothingRun) runs;
    const char *first_omitted[OBJ_OMISSION_COUNT]; /* where each such statement first is, or NULL */
} ObjExtras;

/* Takes any line that is no vertex, face or material. The cursor is past its keyword. */
void obj_extras_read(ObjExtras *extras, Word keyword, Cursor *cursor, MeshBuilder *builder);

/* Gives normals to the faces that have a smoothing group and none of their own, and warns of what
 * was left out. */
void obj_extras_finish(const ObjExtras *extras, const Cursor *cursor, Mesh *mesh);

void obj_extras_free(ObjExtras *extras);
