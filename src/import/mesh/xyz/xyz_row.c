/* The separators, quotes and decimal marks of scanners and spreadsheets. */
#include "src/import/mesh/xyz/xyz_row.h"

#include <math.h>
#include <string.h>

/* In "1,5 2,5 3,5" the blanks separate, and in "1, 5, 2" the commas do. */
static bool do_blanks_separate(const char *line, size_t length)
{
    size_t gaps = 0;
    for (size_t i = 1; i < length; i++) {
        if (is_digit(line[i - 1]) && is_blank(line[i])) {
            char next = line[i + strspn(line + i, " \t")];
            gaps += is_digit(next) || next == '-' || next == '+';
        }
    }
    return gaps >= 2;
}

char xyz_separator(const char *line)
{
    size_t length = is_line_end(*line) ? 0 : 1 + strcspn(line + 1, "#\r\n");
    if (memchr(line, ';', length)) {
        return ';';
    }
    return memchr(line, ',', length) && !do_blanks_separate(line, length) ? ',' : ' ';
}

XyzDialect xyz_dialect(const char *line)
{
    XyzDialect dialect = {xyz_separator(line), '.'};
    if (dialect.separator == ',') {
        return dialect;
    }
    for (const char *mark = strpbrk(line, ".,"); mark; mark = strpbrk(mark + 1, ".,")) {
        if (is_digit(mark[1])) {
            dialect.decimal_mark = *mark;
            break;
        }
    }
    return dialect;
}

/* Such as #N/A and #DIV/0!. Taking one for a comment would drop its point unnoticed. */
static bool is_spreadsheet_error(const char *hash)
{
    size_t length = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    char last = hash[1 + length];
    return strncmp(hash, "#N/A", 4) == 0 || (length >= 3 && (last == '!' || last == '?'));
}

static inline bool is_row_end(const char *at)
{
    return is_line_end(*at) || (*at == '#' && !is_spreadsheet_error(at)) ||
           (*at == '/' && at[1] == '/');
}

static inline bool is_field_end(const char *at, char separator)
{
    return *at == separator || is_row_end(at) || (separator == ' ' && *at == '\t');
}

static inline const char *past_blanks(const char *at, char separator)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t')) {
        at++;
    }
    return at;
}

static Word trim(const char *start, const char *end)
{
    while (start < end && (is_blank(*start) || *start == '"')) {
        start++;
    }
    while (start < end && (is_blank(end[-1]) || end[-1] == '"')) {
        end--;
    }
    return (Word){start, (size_t)(end - start)};
}

/* For any field but a bare number. */
static const char *read_text_field(Word *field, double *value, const char *start,
                                   XyzDialect dialect)
{
    const char *end = *start == '"' ? start + 1 + strcspn(start + 1, "\"\r\n") : start;
    /* Windows prints NaN as 1.#QNAN, where the '#' starts no comment. */
    while (!is_field_end(end, dialect.separator) ||
           (*end == '#' && end > start && end[-1] == '.')) {
        end++;
    }
    *field = trim(start, end);
    if (scan_number(field->start, dialect.decimal_mark, value) != field->start + field->length) {
        *value = (double)NAN;
    }
    return end;
}

static inline const char *read_field(Word *field, double *value, const char *start,
                                     XyzDialect dialect)
{
    const char *end = scan_number(start, dialect.decimal_mark, value);
    if (!end || *end == '#' || !is_field_end(end, dialect.separator)) {
        return read_text_field(field, value, start, dialect);
    }
    *field = (Word){start, (size_t)(end - start)};
    return end;
}

const char *xyz_row_read(XyzRow *row, const char *line, XyzDialect dialect)
{
    const char *at = past_blanks(line, dialect.separator);
    row->count = 0;
    for (size_t i = 0; i < XYZ_MAX_COLUMNS && !is_row_end(at); i++) {
        at = read_field(&row->fields[i], &row->values[i], at, dialect);
        row->count = row->fields[i].length > 0 ? i + 1 : row->count;
        at = past_blanks(at + (*at == dialect.separator), dialect.separator);
    }
    return at;
}
