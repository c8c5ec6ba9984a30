/* Errors and their JSON paths, and checked access to members. */
#include "src/import/gltf/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "src/base/log.h"
#include "src/base/text.h"

/* Searches the tree for `wanted`, which spares the readers from carrying a path around. */
static bool append_path(Text *path, json_t *from, const json_t *wanted)
{
    size_t length = path->count;
    for (size_t i = 0; from != wanted && i < json_array_size(from); i++) {
        text_append(path, "[%zu]", i);
        if (append_path(path, json_array_get(from, i), wanted)) {
            return true;
        }
        path->count = length;
    }
    for (void *at = json_object_iter(from); from != wanted && at;
         at = json_object_iter_next(from, at)) {
        text_append(path, "%s%.100s", length > 0 ? "." : "", json_object_iter_key(at));
        if (append_path(path, json_object_iter_value(at), wanted)) {
            return true;
        }
        path->count = length;
    }
    return from == wanted;
}

void gltf_set_error(Gltf *gltf, json_t *object, const char *key, const char *format, ...)
{
    if (gltf->has_failed) {
        return;
    }
    gltf->has_failed = true;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    Text path = {0};
    append_path(&path, gltf->root, object);
    text_append(&path, "%s%s", key && path.count > 0 ? "." : "", key ? key : "");
    error_set(gltf->error, STATUS_BAD_SCENE, "%s: %s: %s", gltf->contents->path, path.items,
              message);
    array_free(&path);
}

void gltf_warn(Gltf *gltf, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!gltf->has_failed && map_add(&gltf->warnings, message, strlen(message))) {
        log_warning("%s: %s", gltf->contents->path, message);
    }
}

bool gltf_claim(Gltf *gltf, json_t *object, double bytes)
{
    gltf->claimed_bytes += bytes;
    if (gltf->claimed_bytes > gltf->memory_limit) {
        return gltf_fail(gltf, object, NULL, "with this, the model is too large for the memory");
    }
    return !gltf->has_failed;
}

void *gltf_temporary(Gltf *gltf, size_t count, size_t item_size)
{
    void *memory = allocate(count, item_size);
    array_push(&gltf->temporaries, memory);
    return memory;
}

static json_t *member_of_type(Gltf *gltf, json_t *object, const char *key, json_type type,
                              const char *words)
{
    json_t *member = json_object_get(object, key);
    if (!member || json_is_null(member) || gltf->has_failed) {
        return NULL;
    }
    if ((json_is_false(member) ? JSON_TRUE : json_typeof(member)) != type) {
        gltf_set_error(gltf, object, key, "this must be %s", words);
        return NULL;
    }
    return member;
}

json_t *gltf_object(Gltf *gltf, json_t *object, const char *key)
{
    return member_of_type(gltf, object, key, JSON_OBJECT, "an object");
}

json_t *gltf_array(Gltf *gltf, json_t *object, const char *key)
{
    return member_of_type(gltf, object, key, JSON_ARRAY, "an array");
}

json_t *gltf_array_of_objects(Gltf *gltf, json_t *object, const char *key)
{
    json_t *array = gltf_array(gltf, object, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!json_is_object(json_array_get(array, i))) {
            gltf_set_error(gltf, object, key, "item %zu must be an object", i);
            return NULL;
        }
    }
    return array;
}

const char *gltf_string(Gltf *gltf, json_t *object, const char *key, const char *otherwise)
{
    json_t *member = member_of_type(gltf, object, key, JSON_STRING, "a string");
    return member ? json_string_value(member) : otherwise;
}

bool gltf_bool(Gltf *gltf, json_t *object, const char *key, bool otherwise)
{
    json_t *member = member_of_type(gltf, object, key, JSON_TRUE, "true or false");
    return member ? json_is_true(member) : otherwise;
}

/* The parser is told to make a real of every number. */
double gltf_number(Gltf *gltf, json_t *object, const char *key, double otherwise)
{
    json_t *member = member_of_type(gltf, object, key, JSON_REAL, "a number");
    return member ? json_real_value(member) : otherwise;
}

static bool is_whole_below(double number, double limit)
{
    return number >= 0 && number < limit && number == floor(number);
}

size_t gltf_size(Gltf *gltf, json_t *object, const char *key, size_t otherwise)
{
    double number = gltf_number(gltf, object, key, (double)otherwise);
    if (!is_whole_below(number, 0x1p48)) {
        gltf_set_error(gltf, object, key, "%g is not a whole number from 0 to 2^48", number);
        return otherwise;
    }
    return (size_t)number;
}

/* Some exporters give an RGB factor an alpha, so numbers past the count are let be. */
bool gltf_numbers(Gltf *gltf, json_t *object, const char *key, double *numbers, size_t count)
{
    json_t *array = gltf_array(gltf, object, key);
    for (size_t i = 0; array && i < count; i++) {
        if (!json_is_real(json_array_get(array, i))) {
            return gltf_fail(gltf, object, key, "this must be %zu numbers", count);
        }
        numbers[i] = json_real_value(json_array_get(array, i));
    }
    return array != NULL;
}

size_t gltf_choice(Gltf *gltf, json_t *object, const char *key, const char *const *words,
                   size_t count)
{
    const char *word = gltf_string(gltf, object, key, words[0]);
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(word, words[i]) == 0) {
            return i;
        }
    }
    gltf_set_error(gltf, object, key, "glTF has no such thing as '%.100s'", word);
    return 0;
}

bool gltf_require(Gltf *gltf, json_t *object, const char *key)
{
    json_t *member = json_object_get(object, key);
    if (!member || json_is_null(member)) {
        return gltf_fail(gltf, object, key, "this is missing");
    }
    return !gltf->has_failed;
}

json_t *gltf_extension(Gltf *gltf, json_t *object, const char *name)
{
    return gltf_object(gltf, gltf_object(gltf, object, "extensions"), name);
}

json_t *gltf_list(const Gltf *gltf, const char *name)
{
    return json_object_get(gltf->root, name);
}

static uint32_t checked_index(Gltf *gltf, json_t *object, const char *key, double index,
                              json_t *list)
{
    if (!is_whole_below(index, (double)json_array_size(list))) {
        gltf_set_error(gltf, object, key,
                       "the index %g is out of range: there are %zu, counted from 0", index,
                       json_array_size(list));
    }
    return gltf->has_failed ? MESH_NONE : (uint32_t)index;
}

uint32_t gltf_index(Gltf *gltf, json_t *object, const char *key, json_t *list)
{
    double index = gltf_number(gltf, object, key, NAN);
    return isnan(index) ? MESH_NONE : checked_index(gltf, object, key, index, list);
}

uint32_t gltf_index_at(Gltf *gltf, json_t *array, size_t position, json_t *list)
{
    json_t *item = json_array_get(array, position);
    if (!json_is_real(item)) {
        gltf_set_error(gltf, array, NULL, "item %zu must be an index", position);
    }
    return checked_index(gltf, item, NULL, json_real_value(item), list);
}

json_t *gltf_follow(Gltf *gltf, json_t *object, const char *key, const char *list)
{
    json_t *items = gltf_list(gltf, list);
    return json_array_get(items, gltf_index(gltf, object, key, items));
}

const char *gltf_name(json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? name : "";
}

char *gltf_copy_name(Gltf *gltf, json_t *object)
{
    return arena_text(&gltf->rig->arena, gltf_name(object), strlen(gltf_name(object)));
}
