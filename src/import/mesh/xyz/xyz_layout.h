/* What the columns of a point list mean. No standard says, so a header or the values must. */
#pragma once

#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/xyz/xyz_row.h"

typedef struct {
    XyzDialect dialect;
    size_t column_count;
    bool has[ATTRIBUTE_COUNT];
    size_t columns[ATTRIBUTE_COUNT][3];
} XyzLayout;

/* Sets `has` and `columns` if this line names x, y and z, and gives how many names it has; or 0. */
size_t xyz_layout_from_names(XyzLayout *layout, const char *line);

/* Sets them from rows all over the file; `data` is at the first. Fails if the values could mean
 * more than one thing. */
bool xyz_layout_from_values(XyzLayout *layout, const Cursor *data);
