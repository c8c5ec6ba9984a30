/* Splits one line of a point list into fields, and reads their numbers. */
#pragma once

#include "src/import/cursor.h"

enum { XYZ_MAX_COLUMNS = 256 };

typedef struct {
    char separator; /* ',', ';', a tab (in a header), or a space for any run of blanks */
    char decimal_mark;
} XyzDialect;

typedef struct {
    size_t count;                   /* without the empty fields at the end */
    Word fields[XYZ_MAX_COLUMNS];   /* without blanks and quotes around them */
    double values[XYZ_MAX_COLUMNS]; /* NaN where the field is no number */
} XyzRow;

/* What separates the numbers of this line. */
char xyz_separator(const char *line);

/* Judges by this line, and by the first decimal mark from there on. */
XyzDialect xyz_dialect(const char *line);

/* Gives the end of the line, or the start of its comment. */
const char *xyz_row_read(XyzRow *row, const char *line, XyzDialect dialect);
