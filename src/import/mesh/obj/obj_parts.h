/* Which object each of an OBJ's faces belongs to: that of its `o` line or, in a file that has none,
 * its `g` line. Objects are numbered in the order in which their names first appear. */
#pragma once

#include "src/import/cursor.h"
#include "src/import/mesh/mesh.h"

/* One `o` or `g` line. */
typedef struct {
    Word name; /* in the file's text */
    uint32_t first_triangle;
} ObjHeading;

typedef ARRAY(ObjHeading) ObjHeadings;

/* It starts zeroed. */
typedef struct {
    ObjHeadings objects;
    ObjHeadings groups;
} ObjParts;

/* Takes any line, with the cursor past its keyword, and the number of triangles before it. */
void obj_parts_read(ObjParts *parts, Word keyword, Cursor *cursor, uint32_t triangle_count);

/* Sets the mesh's `parts`. */
void obj_parts_finish(const ObjParts *parts, Mesh *mesh);

void obj_parts_free(ObjParts *parts);
