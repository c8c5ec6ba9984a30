/* A string that grows. A zeroed one is empty; release it with array_free(). */
#pragma once

#include "src/base/array.h"
#include "src/base/error.h"

/* Once anything has been appended, a zero follows the `count` items. */
typedef ARRAY(char) Text;

PRINTF_LIKE(2) void text_append(Text *text, const char *format, ...);

/* Appends UTF-8 as a JSON string, with its quotes. */
void text_append_json(Text *text, const char *string);
