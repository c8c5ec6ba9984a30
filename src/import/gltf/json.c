/* A recursive-descent parser for RFC 8259. */
#include "src/import/gltf/json.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/import/cursor.h"

/* Works on a copy of the text that ends in a zero. */
typedef struct {
    const char *start;
    const char *at;
    const char *problem;
} Parser;

static bool stop(Parser *parser)
{
    parser->problem = *parser->at ? "the JSON is not well formed" : "the JSON is cut off";
    return false;
}

static void skip_space(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(Parser *parser, const char *expected)
{
    skip_space(parser);
    size_t length = strlen(expected);
    bool is_next = strncmp(parser->at, expected, length) == 0;
    parser->at += is_next ? length : 0;
    return is_next;
}

/* Gives 0 unless "\uXXXX" is at `at`. */
static uint32_t code_unit(const char *at)
{
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (at[0] != '\\' || at[1] != 'u' || !isxdigit((unsigned char)at[2 + i])) {
            return 0;
        }
        digits[i] = at[2 + i];
    }
    return (uint32_t)strtoul(digits, NULL, 16);
}

static char *put_utf8(char *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[tail] | code >> 6 * tail);
    while (tail-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    }
    return out;
}

/* Gives the end of what it wrote, or NULL. */
static char *put_escape(Parser *parser, char *out)
{
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = memchr(letters, parser->at[1], sizeof letters - 1);
    if (letter) {
        *out = "\"\\/\b\f\n\r\t"[letter - letters];
        parser->at += 2;
        return out + 1;
    }
    uint32_t code = code_unit(parser->at);
    if (code == 0) {
        return NULL;
    }
    parser->at += 6;
    uint32_t low = code_unit(parser->at);
    if (code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        parser->at += 6;
    }
    return put_utf8(out, code);
}

/* Starts after the opening quote. */
static bool parse_string(Parser *parser, char **string)
{
    const char *end = parser->at + strcspn(parser->at, "\"\\");
    while (end[0] == '\\' && end[1] != '\0') {
        end += 2 + strcspn(end + 2, "\"\\");
    }
    char *out = *string = allocate((size_t)(end - parser->at) + 1, 1);
    while (out && parser->at < end) {
        if (*parser->at == '\\') {
            out = put_escape(parser, out);
        } else if ((unsigned char)*parser->at < ' ') {
            out = NULL;
        } else {
            *out++ = *parser->at++;
        }
    }
    return (out && take(parser, "\"")) || stop(parser);
}

static bool parse_value(Parser *parser, Json *value, int depth);

static bool parse_child(Parser *parser, Json *parent, int depth)
{
    array_push(&parent->children, (Json){0});
    Json *child = &parent->children.items[parent->children.count - 1];
    bool has_key = parent->kind == JSON_OBJECT;
    skip_space(parser);
    child->offset = (size_t)(parser->at - parser->start) + has_key;
    if (has_key &&
        !(take(parser, "\"") && parse_string(parser, &child->key) && take(parser, ":"))) {
        return stop(parser);
    }
    return parse_value(parser, child, depth);
}

static bool parse_children(Parser *parser, Json *parent, JsonKind kind, int depth)
{
    const char *closer = kind == JSON_OBJECT ? "}" : "]";
    parent->kind = kind;
    if (depth == JSON_MAX_DEPTH) {
        parser->problem = "the JSON is nested deeper than the limit of 200";
        return false;
    }
    if (take(parser, closer)) {
        return true;
    }
    do {
        if (!parse_child(parser, parent, depth + 1)) {
            return false;
        }
    } while (take(parser, ","));
    return take(parser, closer) || stop(parser);
}

static bool parse_value(Parser *parser, Json *value, int depth)
{
    skip_space(parser);
    const char *end = scan_number(parser->at, '.', &value->number);
    if (end) {
        value->kind = JSON_NUMBER;
        value->is_digits = parser->at + strspn(parser->at, "0123456789") == end;
        parser->at = end;
        return true;
    }
    if (take(parser, "\"")) {
        value->kind = JSON_STRING;
        return parse_string(parser, &value->string);
    }
    if (take(parser, "{")) {
        return parse_children(parser, value, JSON_OBJECT, depth);
    }
    if (take(parser, "[")) {
        return parse_children(parser, value, JSON_ARRAY, depth);
    }
    value->kind = take(parser, "true") ? JSON_TRUE : take(parser, "false") ? JSON_FALSE : JSON_NULL;
    return value->kind != JSON_NULL || take(parser, "null") || stop(parser);
}

const char *json_parse(Json *root, const char *text, size_t size, size_t *offset)
{
    *root = (Json){0};
    char *copy = word_copy((Word){text, size});
    Parser parser = {.start = copy, .at = copy};
    take(&parser, "\xEF\xBB\xBF");
    if (parse_value(&parser, root, 0)) {
        skip_space(&parser);
        parser.problem = *parser.at ? "the JSON has more text after its end" : NULL;
    }
    *offset = (size_t)(parser.at - copy);
    release(copy);
    return parser.problem;
}

void json_free(Json *json)
{
    for (size_t i = 0; i < json->children.count; i++) {
        json_free(&json->children.items[i]);
    }
    array_free(&json->children);
    release(json->key);
    release(json->string);
}

const Json *json_member(const Json *object, const char *key)
{
    for (size_t i = 0; object && object->kind == JSON_OBJECT && i < object->children.count; i++) {
        if (strcmp(object->children.items[i].key, key) == 0) {
            return &object->children.items[i];
        }
    }
    return NULL;
}

size_t json_count(const Json *container)
{
    return container ? container->children.count : 0;
}

const Json *json_item(const Json *array, double index)
{
    bool is_there = array && index >= 0 && index < (double)array->children.count;
    return is_there ? &array->children.items[(size_t)index] : NULL;
}

double json_number(const Json *object, const char *key, double fallback)
{
    const Json *member = json_member(object, key);
    return member && member->kind == JSON_NUMBER ? member->number : fallback;
}

const char *json_string(const Json *object, const char *key, const char *fallback)
{
    const Json *member = json_member(object, key);
    return member && member->kind == JSON_STRING ? member->string : fallback;
}
