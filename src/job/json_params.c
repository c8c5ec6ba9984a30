#include "src/job/json_params.h"

#include <jansson.h>
#include <string.h>

#include "src/base/map.h"
#include "src/base/runtime.h"
#include "src/base/text.h"

/* Fifteen digits are what the scene's `str` gives, and suit most numbers that people write. */
static void append_number(Text *text, double number)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    text_append(text, "%.*g", strtod(digits, NULL) == number ? 15 : 17, number);
}

static const char *append_expression(Text *text, const json_t *value);

static const char *append_list(Text *text, const json_t *list)
{
    const char *fault = NULL;
    text_append(text, "[");
    for (size_t i = 0; !fault && i < json_array_size(list); i++) {
        text_append(text, "%s", i > 0 ? ", " : "");
        fault = append_expression(text, json_array_get(list, i));
    }
    text_append(text, "]");
    return fault;
}

/* Gives NULL, or else what the scene language has no way to write. */
static const char *append_expression(Text *text, const json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_ARRAY:
        return append_list(text, value);
    case JSON_STRING:
        text_append(text, "\"%s\"", json_string_value(value));
        return strpbrk(json_string_value(value), "\"\r\n")
                   ? "a list with a quote or a line break in one of its strings"
                   : NULL;
    case JSON_INTEGER:
    case JSON_REAL:
        append_number(text, json_number_value(value));
        return NULL;
    case JSON_TRUE:
    case JSON_FALSE:
        text_append(text, "%s", json_is_true(value) ? "true" : "false");
        return NULL;
    default:
        return json_is_null(value) ? "null" : "an object";
    }
}

static bool add_member(JobParams *params, Arena *arena, const char *name, const json_t *value,
                       Error *error)
{
    if (!*name || strchr(name, '=')) {
        return fail(error, STATUS_BAD_SCENE, "'%s' cannot be the name of a param", name);
    }
    Text text = {0};
    const char *fault = NULL;
    text_append(&text, "%s=", name);
    if (json_is_string(value)) {
        text_append(&text, "%s", json_string_value(value));
    } else {
        fault = append_expression(&text, value);
    }
    JobParam param = {arena_text(arena, text.items, text.count), json_is_string(value), NULL};
    array_push(params, param);
    array_free(&text);
    return !fault || fail(error, STATUS_BAD_SCENE, "the param '%s' cannot hold %s", name, fault);
}

static void free_json(void *json)
{
    json_decref(json);
}

bool json_params_read(JobParams *params, Arena *arena, const char *json, size_t length,
                      Error *error)
{
    json_error_t problem;
    size_t flags = JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES;
    json_t *object = json_loadb(json, length, flags, &problem);
    if (!object) {
        return fail(error, STATUS_BAD_SCENE, "this is not valid JSON: %s", problem.text);
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, free_json, object);
    bool is_good = json_is_object(object) ||
                   fail(error, STATUS_BAD_SCENE,
                        "params are given as a JSON object, such as {\"file\": \"chair.glb\"}");
    for (void *member = json_object_iter(object); is_good && member;
         member = json_object_iter_next(object, member)) {
        is_good = add_member(params, arena, json_object_iter_key(member),
                             json_object_iter_value(member), error);
    }
    cleanup_pop(&cleanup);
    return is_good;
}

const char *json_params_find(const JobParams *params, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = params->count; i-- > 0;) {
        const char *text = params->items[i].text;
        if (strncmp(text, name, length) == 0 && text[length] == '=') {
            return text + length + 1;
        }
    }
    return NULL;
}

uint64_t json_params_hash(uint64_t seed, const JobParams *params)
{
    uint64_t hash = seed;
    for (size_t i = 0; i < params->count; i++) {
        hash = hash_string(hash + params->items[i].is_string, params->items[i].text);
    }
    return hash;
}
