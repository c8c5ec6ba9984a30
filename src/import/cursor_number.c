/* Decimal numbers. strtod follows the locale, and takes several times as long to find a last bit
 * that is lost anyway once the result is stored as a float. */
#include <math.h>
#include <stdint.h>
#include <strings.h>

#include "src/base/memory.h"
#include "src/import/cursor.h"

typedef struct {
    uint64_t digits;
    int64_t exponent; /* of ten */
} Decimal;

/* Past this, one more digit might not fit, and could not change a float. */
#define ENOUGH_DIGITS 100000000000000000u

/* Each scan gives the end of what it read, or NULL if there was no digit. */
static inline const char *scan_digits(const char *at, char decimal_mark, Decimal *decimal)
{
    const char *start = at;
    for (; is_digit(*at); at++) {
        if (decimal->digits < ENOUGH_DIGITS) {
            decimal->digits = 10 * decimal->digits + (uint64_t)(*at - '0');
        } else {
            decimal->exponent++;
        }
    }
    if (*at != decimal_mark) {
        return at > start ? at : NULL;
    }
    for (at++; is_digit(*at); at++) {
        if (decimal->digits < ENOUGH_DIGITS) {
            decimal->digits = 10 * decimal->digits + (uint64_t)(*at - '0');
            decimal->exponent--;
        }
    }
    return at > start + 1 ? at : NULL;
}

static const char *scan_exponent(const char *at, Decimal *decimal)
{
    bool negative = *at == '-';
    at += negative || *at == '+';
    const char *start = at;
    int64_t exponent = 0;
    for (; is_digit(*at); at++) {
        exponent = exponent < INT32_MAX ? 10 * exponent + (*at - '0') : exponent;
    }
    decimal->exponent += negative ? -exponent : exponent;
    return at > start ? at : NULL;
}

static inline double value_of(Decimal decimal)
{
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double digits = (double)(int64_t)decimal.digits;
    if (decimal.exponent <= 0 && -decimal.exponent < (int64_t)COUNT_OF(exact_powers)) {
        return digits / exact_powers[-decimal.exponent];
    }
    return decimal.digits == 0 ? 0 : digits * pow(10, (double)decimal.exponent);
}

/* What printf makes of a value that is not finite, on Unix and on Windows. */
static bool try_not_finite(Cursor *cursor, const char *unsigned_part, double *number)
{
    Cursor rest = *cursor;
    rest.at = unsigned_part;
    Word word = cursor_word(&rest);
    if (word_is(word, "inf") || word_is(word, "infinity")) {
        *number = HUGE_VAL;
    } else if (word_is(word, "nan") || strncasecmp(word.start, "nan(", 4) == 0 ||
               strncasecmp(word.start, "1.#", 3) == 0) {
        *number = (double)NAN;
    } else {
        return false;
    }
    *cursor = rest;
    return true;
}

static inline const char *scan(const char *at, char decimal_mark, double *number)
{
    bool negative = *at == '-';
    Decimal decimal = {0};
    const char *end = scan_digits(at + (negative || *at == '+'), decimal_mark, &decimal);
    if (end && (*end == 'e' || *end == 'E')) {
        end = scan_exponent(end + 1, &decimal);
    }
    /* Signs in a mesh are unpredictable, so a multiplication costs less than a mispredicted
     * branch. */
    *number = value_of(decimal) * (1 - 2 * negative);
    return end;
}

const char *scan_number(const char *at, char decimal_mark, double *number)
{
    return scan(at, decimal_mark, number);
}

bool cursor_try_number(Cursor *cursor, double *number)
{
    cursor_skip_blanks(cursor);
    const char *at = cursor->at;
    double value = 0;
    const char *end = scan(at, '.', &value);
    if (!end || !is_number_end(end)) {
        return try_not_finite(cursor, at + (*at == '-' || *at == '+'), number);
    }
    *number = value;
    cursor->at = end;
    return true;
}
