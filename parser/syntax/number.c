/* Numerals. A generated scene is mostly short ones, on which strtod would spend a third of the
 * parse. Their digits and their power of ten are both exact doubles, so one division rounds them
 * correctly: Clinger, "How to Read Floating Point Numbers Accurately". */
#include <stdlib.h>

#include "parser/syntax/parser.h"
#include "src/diagnostics/plain_locale.h"

enum { EXACT_DIGITS = 15 };

static double read_long_number(const char *text)
{
    Cleanup locale;
    plain_locale_push(&locale);
    double number = strtod(text, NULL);
    cleanup_pop(&locale);
    return number;
}

double read_number(const char *text)
{
    int64_t digits = 0;
    int64_t divisor = 1;
    bool in_fraction = false;
    for (int i = 0; text[i]; i++) {
        if (i == EXACT_DIGITS || text[i] == 'e' || text[i] == 'E') {
            return read_long_number(text);
        }
        if (text[i] == '.') {
            in_fraction = true;
        } else {
            digits = 10 * digits + (text[i] - '0');
            divisor *= in_fraction ? 10 : 1;
        }
    }
    return (double)digits / (double)divisor;
}
