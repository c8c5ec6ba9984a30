#include "src/cli/decimal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool read_decimal(const char **text, uint32_t least, uint32_t most, uint32_t *value)
{
    if (!isdigit((unsigned char)**text)) {
        return false;
    }
    char *end = NULL;
    unsigned long long number = strtoull(*text, &end, 10);
    *text = end;
    *value = (uint32_t)number;
    return number >= least && number <= most;
}

bool read_fraction(const char **text, double *value)
{
    size_t length = strspn(*text, "0123456789.");
    char *end = NULL;
    *value = strtod(*text, &end);
    bool is_plain = length > 0 && end == *text + length;
    *text = end;
    return is_plain;
}

bool read_character(const char **text, char expected)
{
    bool is_next = **text == expected;
    *text += is_next;
    return is_next;
}
