/* Point lists: a point on each line, below any titles, column names and count. */
#include <string.h>

#include "src/base/log.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/xyz/xyz_layout.h"

typedef struct {
    Cursor cursor;
    MeshBuilder builder;
    XyzLayout layout;
    XyzRow row;
    size_t name_count; /* 0 without a header */
    bool has_count;
    double declared; /* the sum of the counts, since each scan of a PTS file has its own */
} XyzReader;

static bool is_count(const XyzRow *row)
{
    return row->count == 1 && row->values[0] >= 0 && row->values[0] == floor(row->values[0]);
}

/* Lenient, so that a damaged first point is reported and not skipped as a title. */
static bool is_data(const XyzRow *row)
{
    size_t numbers = 0;
    size_t texts = 0;
    for (size_t i = 0; i < row->count; i++) {
        bool is_number = !isnan(row->values[i]) || word_is(row->fields[i], "nan");
        numbers += is_number;
        texts += !is_number && row->fields[i].length > 0;
    }
    return numbers >= 2 && (numbers > texts || !isnan(row->values[0]));
}

/* A line of numbers is data, whichever decimal mark the file turns out to use. */
static bool is_data_line(XyzRow *row, const char *line, char separator)
{
    xyz_row_read(row, line, (XyzDialect){separator, ','});
    if (separator != ',' && is_data(row)) {
        return true;
    }
    xyz_row_read(row, line, (XyzDialect){separator, '.'});
    return is_data(row);
}

/* Stops at the first point, or at the end of the file. */
static void read_header(XyzReader *reader)
{
    for (Cursor *cursor = &reader->cursor; *cursor->at != '\0'; cursor_next_line(cursor)) {
        if (is_data_line(&reader->row, cursor->at, xyz_separator(cursor->at))) {
            return;
        }
        if (is_count(&reader->row)) {
            reader->has_count = true;
            reader->declared = reader->row.values[0];
        }
        size_t name_count = xyz_layout_from_names(&reader->layout, cursor->at);
        reader->name_count = name_count ? name_count : reader->name_count;
    }
}

static bool choose_layout(XyzReader *reader)
{
    const Cursor *cursor = &reader->cursor;
    XyzLayout *layout = &reader->layout;
    if (*cursor->at == '\0') {
        return cursor_fail(cursor, "found no points: no line has x, y and z, separated by spaces, "
                                   "tabs, commas or semicolons");
    }
    layout->dialect = xyz_dialect(cursor->at);
    xyz_row_read(&reader->row, cursor->at, layout->dialect);
    size_t count = reader->row.count;
    if (count < 3) {
        return cursor_fail(cursor, "a point needs x, y and z, but the line has %zu values", count);
    }
    layout->column_count = count;
    if (reader->name_count == 0) {
        return xyz_layout_from_values(layout, cursor);
    }
    layout->column_count = reader->name_count;
    return true;
}

static bool fail_at_field(const XyzReader *reader, size_t column)
{
    const Cursor *cursor = &reader->cursor;
    Word field = reader->row.fields[column];
    if (field.length == 0) {
        return cursor_fail(cursor, "column %zu is empty", column + 1);
    }
    bool has_comma = memchr(field.start, ',', field.length);
    if (has_comma ||
        (reader->layout.dialect.decimal_mark == ',' && memchr(field.start, '.', field.length))) {
        return cursor_fail(cursor,
                           "'%.*s' in column %zu is ambiguous; write numbers with a decimal point "
                           "and no thousands separator",
                           QUOTED(field), column + 1);
    }
    return cursor_fail(
        cursor, "column %zu must be a finite number, not '%.*s'%s", column + 1, QUOTED(field),
        column == 0
            ? "; if it is a label, name the columns in a line above the data, such as 'id x y z'"
            : "");
}

/* Tools write "nan" for a normal that they could not estimate, and the point is still usable. */
static bool add_value(XyzReader *reader, Attribute attribute)
{
    float *value = array_extend(&reader->builder.values[attribute], 3);
    for (size_t i = 0; i < 3; i++) {
        size_t column = reader->layout.columns[attribute][i];
        if (column >= reader->row.count) {
            return cursor_fail(&reader->cursor, "column %zu is missing; the file may be cut off",
                               column + 1);
        }
        value[i] = (float)reader->row.values[column];
        if (!isfinite(value[i]) && attribute != NORMAL) {
            return fail_at_field(reader, column);
        }
    }
    return true;
}

/* Under a header, the last columns may be empty. Without one, that would shift their meaning. */
static bool check_column_count(const XyzReader *reader)
{
    size_t count = reader->row.count;
    size_t expected = reader->layout.column_count;
    bool may_be_short = reader->name_count > 0 && reader->layout.dialect.separator != ' ';
    if (count == expected || (count < expected && may_be_short)) {
        return true;
    }
    const char *cause = count < expected ? "; the file may be cut off" : "";
    return cursor_fail(&reader->cursor, "the line has %zu values, but the %s has %zu%s", count,
                       reader->name_count ? "header" : "first point", expected,
                       reader->layout.dialect.separator == ',' && count > expected
                           ? "; write numbers with a decimal point"
                           : cause);
}

static bool read_line(void *context)
{
    XyzReader *reader = context;
    reader->cursor.at = xyz_row_read(&reader->row, reader->cursor.at, reader->layout.dialect);
    if (reader->row.count == 0) {
        return true;
    }
    if (reader->has_count && is_count(&reader->row)) {
        reader->declared += reader->row.values[0];
        return true;
    }
    if (mesh_builder_value_count(&reader->builder, POSITION) == MESH_MAX_VALUES) {
        return cursor_fail(&reader->cursor, "the file passes the limit of a billion points");
    }
    return check_column_count(reader) && add_value(reader, POSITION) &&
           (!reader->layout.has[NORMAL] || add_value(reader, NORMAL)) &&
           (!reader->layout.has[COLOR] || add_value(reader, COLOR));
}

static bool check_point_count(const XyzReader *reader)
{
    size_t count = mesh_builder_value_count(&reader->builder, POSITION);
    if (reader->has_count && (double)count > reader->declared) {
        log_warning("%s: read %zu points, though the count above them is %.0f",
                    reader->cursor.contents->path, count, reader->declared);
    }
    return (double)count >= reader->declared ||
           cursor_fail(
               &reader->cursor,
               "the file is cut off: it holds %zu of the %.0f points that its count declares",
               count, reader->declared);
}

bool xyz_read(Mesh *mesh, const Contents *contents, Error *error)
{
    XyzReader reader = {0};
    if (!cursor_open(&reader.cursor, contents, error)) {
        return false;
    }
    read_header(&reader);
    bool ok = choose_layout(&reader) && cursor_read_lines(&reader.cursor, read_line, &reader) &&
              check_point_count(&reader);
    if (ok) {
        mesh_builder_finish(&reader.builder, mesh);
    }
    mesh_builder_free(&reader.builder);
    return ok;
}
