/* Pieces of messages, which are passed by value so that an error leaves nothing to free. */
#pragma once

#include <stddef.h>

#include "src/base/error.h"

/* A zeroed one is empty. What does not fit is cut off. */
typedef struct {
    char text[512];
} Phrase;

PRINTF_LIKE(1) Phrase phrase(const char *format, ...);
PRINTF_LIKE(2) void phrase_append(Phrase *words, const char *format, ...);

/* What goes before item `index` of `count` in "a, b or c". */
const char *or_separator(size_t index, size_t count);

/* "a" or "an". */
const char *article_for(const char *noun);

/* "" or "s". */
const char *plural(size_t count);

/* The search for the name that a user most likely meant. Set `written`, and leave the rest zero. */
typedef struct {
    const char *written;
    const char *best; /* NULL if nothing came near */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

/* "; did you mean 'radius'?", or nothing. */
Phrase did_you_mean(const Suggestion *suggestion);
