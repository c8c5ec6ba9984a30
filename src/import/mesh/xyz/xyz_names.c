/* Reads the header of a point list, such as CloudCompare's "//X,Y,Z,R,G,B,Nx,Ny,Nz". */
#include <string.h>

#include "src/base/memory.h"
#include "src/import/mesh/xyz/xyz_layout.h"

typedef struct {
    Attribute attribute;
    const char *names[3];
} Naming;

static const Naming namings[] = {
    {POSITION, {"x", "y", "z"}},
    {POSITION, {"easting", "northing", "elevation"}},
    {POSITION, {"easting", "northing", "height"}},
    {COLOR, {"r", "g", "b"}},
    {COLOR, {"red", "green", "blue"}},
    {COLOR, {"rf", "gf", "bf"}},
    {NORMAL, {"nx", "ny", "nz"}},
    {NORMAL, {"normal_x", "normal_y", "normal_z"}},
    {NORMAL, {"normalx", "normaly", "normalz"}},
};

/* "X [m]" and "X(m)" are "X", and a unit that stands alone is empty. */
static Word without_unit(Word name)
{
    size_t length = 0;
    while (length < name.length && name.start[length] != '[' && name.start[length] != '(') {
        length++;
    }
    while (length > 0 && is_blank(name.start[length - 1])) {
        length--;
    }
    return (Word){name.start, length};
}

/* A name may have spaces in it, unless spaces are all that separates. */
static void read_names(XyzRow *row, const char *line)
{
    line += strspn(line, "#/% ");
    char separator = line[strcspn(line, ",;\t\r\n")];
    xyz_row_read(row, line, (XyzDialect){is_line_end(separator) ? ' ' : separator, '.'});
    size_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        Word name = without_unit(row->fields[i]);
        if (name.length > 0 || separator == ',' || separator == ';') {
            row->fields[kept++] = name;
        }
    }
    row->count = kept;
}

static bool find_columns(size_t columns[3], const XyzRow *row, const Naming *naming)
{
    for (size_t axis = 0; axis < 3; axis++) {
        size_t column = 0;
        while (column < row->count && !word_is(row->fields[column], naming->names[axis])) {
            column++;
        }
        if (column == row->count) {
            return false;
        }
        columns[axis] = column;
    }
    return true;
}

size_t xyz_layout_from_names(XyzLayout *layout, const char *line)
{
    XyzRow row;
    read_names(&row, line);
    XyzLayout named = {.dialect = layout->dialect, .column_count = layout->column_count};
    for (size_t i = 0; i < COUNT_OF(namings); i++) {
        Attribute attribute = namings[i].attribute;
        if (!named.has[attribute]) {
            named.has[attribute] = find_columns(named.columns[attribute], &row, &namings[i]);
        }
    }
    if (!named.has[POSITION]) {
        return 0;
    }
    *layout = named;
    return row.count;
}
