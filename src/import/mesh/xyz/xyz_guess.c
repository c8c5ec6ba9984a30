/* Tells a point list's columns apart by their values. The position comes first. Three columns of
 * unit length are a normal, and three of bytes, fractions or 16-bit numbers are a colour. */
#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/import/mesh/xyz/xyz_layout.h"

enum { SAMPLED_ROWS = 8192, MIN_NUMBERED_ROWS = 8 };

#define ADVICE "; name the columns in a line above the data, such as"

typedef struct {
    double least, most;
    bool has_fraction;
    bool has_text;
    bool has_unit_vector;  /* with the next two columns */
    bool has_other_vector; /* neither of unit length nor zero */
} Column;

typedef struct {
    Column columns[XYZ_MAX_COLUMNS];
    size_t column_count;
    size_t row_count;
    size_t rising_rows; /* those whose first value is above all before it */
} Survey;

static void survey_row(Survey *survey, const XyzRow *row)
{
    bool is_first = survey->row_count++ == 0;
    survey->rising_rows += is_first || row->values[0] > survey->columns[0].most;
    for (size_t i = 0; i < row->count; i++) {
        Column *column = &survey->columns[i];
        const double *value = &row->values[i];
        column->least = is_first ? *value : fmin(column->least, *value);
        column->most = is_first ? *value : fmax(column->most, *value);
        column->has_text |= isnan(*value);
        column->has_fraction |= *value > floor(*value);
        double length = i + 2 < row->count ? hypot(hypot(value[0], value[1]), value[2]) : 0;
        column->has_unit_vector |= fabs(length - 1) <= 0.02;
        column->has_other_vector |= fabs(length - 1) > 0.02 && length > 0;
    }
}

static void survey_file(Survey *survey, Cursor cursor, XyzDialect dialect)
{
    const char *end = cursor.contents->bytes + cursor.contents->size;
    size_t stride = (size_t)(end - cursor.at) / SAMPLED_ROWS;
    XyzRow row;
    while (*cursor.at != '\0') {
        const char *line = cursor.at;
        xyz_row_read(&row, line, dialect);
        if (row.count == survey->column_count) {
            survey_row(survey, &row);
        }
        cursor.at = stride < (size_t)(end - line) ? line + stride : end;
        cursor_next_line(&cursor);
    }
}

static bool are_within(const Column *columns, double most, bool may_have_fraction)
{
    for (size_t i = 0; i < 3; i++) {
        if (columns[i].has_text || columns[i].least < 0 || columns[i].most > most ||
            (columns[i].has_fraction && !may_have_fraction)) {
            return false;
        }
    }
    return true;
}

static bool are_bytes(const Column *columns)
{
    return are_within(columns, UINT8_MAX, false);
}

static bool are_fractions(const Column *columns)
{
    return are_within(columns, 1, true);
}

static bool are_16_bit(const Column *columns)
{
    return are_within(columns, UINT16_MAX, false);
}

static bool are_normals(const Column *columns)
{
    return columns->has_unit_vector && !columns->has_other_vector;
}

static bool is_constant(const Column *column)
{
    return column->least == column->most;
}

static void assign(XyzLayout *layout, Attribute attribute, size_t first)
{
    layout->has[attribute] = true;
    for (size_t i = 0; i < 3; i++) {
        layout->columns[attribute][i] = first + i;
    }
}

/* The first columns of the first and last free triples that pass a test; 0 if none does. */
typedef struct {
    size_t first, last;
} Matches;

static Matches find_triples(const XyzLayout *layout, const Survey *survey,
                            bool (*test)(const Column *))
{
    Matches matches = {0};
    size_t normal = layout->columns[NORMAL][0];
    for (size_t i = 3; i + 3 <= survey->column_count; i++) {
        bool is_free = !layout->has[NORMAL] || i + 3 <= normal || i >= normal + 3;
        if (is_free && test(&survey->columns[i])) {
            matches.first = matches.first ? matches.first : i;
            matches.last = i;
        }
    }
    return matches;
}

static bool guess_normals(XyzLayout *layout, const Survey *survey, const Cursor *data)
{
    Matches matches = find_triples(layout, survey, are_normals);
    if (!matches.first) {
        return true;
    }
    /* Axis-aligned normals also have unit length when shifted by a column, so a match that starts
     * at a multiple of three is preferred. */
    size_t first = matches.first % 3 == 0 ? matches.first : matches.last;
    const Column *columns = &survey->columns[first];
    bool varies = !is_constant(&columns[0]) || !is_constant(&columns[1]);
    if (survey->column_count < 9 && are_within(columns, 1, false) && varies) {
        return cursor_fail(data,
                           "columns %zu to %zu could be colours or normals" ADVICE
                           " 'x y z r g b' or 'x y z nx ny nz'",
                           first + 1, first + 3);
    }
    assign(layout, NORMAL, first);
    return true;
}

static bool guess_colors(XyzLayout *layout, const Survey *survey, const Cursor *data)
{
    bool (*const tests[])(const Column *) = {are_bytes, are_fractions, are_16_bit};
    Matches matches = {0};
    for (size_t i = 0; i < COUNT_OF(tests) && !matches.first; i++) {
        matches = find_triples(layout, survey, tests[i]);
    }
    if (!matches.first) {
        return true;
    }
    /* Leica's PTS has an intensity before the colour. Elsewhere, a fourth column that never
     * changes is an alpha, or an intensity that was not measured. */
    const char *path = data->contents->path;
    bool is_pts = path_has_suffix(path, ".pts") || path_has_suffix(path, ".pts.gz");
    bool are_four = matches.last == matches.first + 1;
    bool may_lead = is_constant(&survey->columns[matches.first]);
    bool may_trail = is_constant(&survey->columns[matches.last + 2]);
    if (matches.first != matches.last && !(are_four && (is_pts || may_lead != may_trail))) {
        return cursor_fail(data,
                           "the colour could start in column %zu or %zu" ADVICE
                           " 'x y z r g b a' or 'x y z intensity r g b'",
                           matches.first + 1, matches.last + 1);
    }
    assign(layout, COLOR, is_pts || may_lead ? matches.last : matches.first);
    return true;
}

static bool check_first_column(const Survey *survey, const Cursor *data)
{
    bool counts_rows = survey->column_count % 3 != 0 && !survey->columns[0].has_fraction &&
                       survey->row_count >= MIN_NUMBERED_ROWS &&
                       survey->rising_rows == survey->row_count;
    return !counts_rows ||
           cursor_fail(data, "the first column could be x or the point's number" ADVICE
                             " 'id x y z' or 'x y z intensity'");
}

bool xyz_layout_from_values(XyzLayout *layout, const Cursor *data)
{
    Survey survey = {.column_count = layout->column_count};
    survey_file(&survey, *data, layout->dialect);
    assign(layout, POSITION, 0);
    if (!check_first_column(&survey, data) || !guess_normals(layout, &survey, data) ||
        !guess_colors(layout, &survey, data)) {
        return false;
    }
    if (survey.column_count >= 6 && !layout->has[NORMAL] && !layout->has[COLOR]) {
        log_warning("%s: ignored the columns after the third, which look like neither colours nor "
                    "normals" ADVICE " 'x y z r g b'",
                    data->contents->path);
    }
    return true;
}
