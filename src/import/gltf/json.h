/* JSON as a tree. Every getter takes NULL, or a value of the wrong kind, and then gives NULL or its
 * fallback, so that a path into a document needs one check at most. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/array.h"

enum { JSON_MAX_DEPTH = 200 };

typedef enum {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

typedef struct Json {
    JsonKind kind;
    size_t offset; /* in the text: of the key's first character, or else of the value */
    char *key;     /* NULL outside an object */
    char *string;
    double number;
    bool is_digits; /* the number has no sign, point or exponent */
    ARRAY(struct Json) children;
} Json;

/* Gives NULL, or else what is wrong and its offset. Release the tree either way. */
const char *json_parse(Json *root, const char *text, size_t size, size_t *offset);

void json_free(Json *json);

const Json *json_member(const Json *object, const char *key);
size_t json_count(const Json *container);
const Json *json_item(const Json *array, double index);

/* These two get a member. */
double json_number(const Json *object, const char *key, double fallback);
const char *json_string(const Json *object, const char *key, const char *fallback);
