/* Wording that messages share, and spelling suggestions. */
#include "src/diagnostics/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NAME_BYTES = 48 };

Phrase phrase(const char *format, ...)
{
    Phrase words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

void phrase_append(Phrase *words, const char *format, ...)
{
    size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

const char *or_separator(size_t index, size_t count)
{
    if (index == 0) {
        return "";
    }
    return index + 1 == count ? " or " : ", ";
}

const char *article_for(const char *noun)
{
    return strchr("aeiou", noun[0]) ? "an" : "a";
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same_letter(char a, char b)
{
    return lower_case(a) == lower_case(b);
}

/* Counts insertions, deletions, replacements and swaps of neighbours. Letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    size_t written_length = strlen(suggestion->written);
    size_t length = strlen(candidate);
    if (written_length > MAX_NAME_BYTES || length > MAX_NAME_BYTES) {
        return;
    }
    size_t distance = edit_distance(suggestion->written, written_length, candidate, length);
    bool is_start =
        written_length >= 3 && strncmp(suggestion->written, candidate, written_length) == 0;
    bool is_near = 3 * distance <= (length > written_length ? length : written_length);
    if ((is_near || is_start) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

Phrase did_you_mean(const Suggestion *suggestion)
{
    if (!suggestion->best) {
        return (Phrase){0};
    }
    return phrase("; did you mean '%s'?%s", suggestion->best,
                  suggestion->distance == 0 ? " (letter case matters)" : "");
}
