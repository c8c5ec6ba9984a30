/* Walks the records of a binary FBX, or the braces of a text one, and notes the links
 * between its models. */
#include "src/import/fbx/fbx_check.h"

#include <stdlib.h>

#include "src/import/cursor.h"
#include "src/import/fbx/fbx_tree.h"

#define SIGNATURE "Kaydara FBX Binary"
#define TOO_DEEP "records are nested deeper than the limit of 100"

enum {
    VERSION_OFFSET = 23,
    HEADER_BYTES = 27,
    FIRST_64_BIT_VERSION = 7500,
    MAX_DEPTH = 100,
    BEST_DEFLATE_RATIO = 1032,
};

typedef struct {
    const Contents *contents;
    Error *error;
    FbxTree *tree;
    size_t at;
    size_t field_size; /* of a record's offsets and counts */
} Walker;

static bool skip(Walker *walker, uint64_t size)
{
    if (size > walker->contents->size - walker->at) {
        return contents_fail(walker->contents, walker->at, walker->error,
                             "the file is cut off: it holds less than a record declares");
    }
    walker->at += size;
    return true;
}

static bool read_field(Walker *walker, size_t size, uint64_t *value)
{
    if (!skip(walker, size)) {
        return false;
    }
    *value = 0;
    for (size_t i = 1; i <= size; i++) {
        *value = *value << 8 | (uint8_t)walker->contents->bytes[walker->at - i];
    }
    return true;
}

static bool check_array(Walker *walker, size_t item_size)
{
    size_t start = walker->at;
    uint64_t count = 0;
    uint64_t is_deflated = 0;
    uint64_t stored = 0;
    if (!read_field(walker, 4, &count) || !read_field(walker, 4, &is_deflated) ||
        !read_field(walker, 4, &stored)) {
        return false;
    }
    if (count * item_size > UINT32_MAX ||
        count * item_size > stored * (is_deflated ? BEST_DEFLATE_RATIO : 1)) {
        return contents_fail(walker->contents, start, walker->error,
                             "an array declares %zu values, more than the file holds",
                             (size_t)count);
    }
    return skip(walker, stored);
}

/* A capital letter is one value, and a small one an array; 'S' and 'R' are runs of bytes. */
static bool check_property(Walker *walker)
{
    static const char types[] = "CYIFDLbcifdl";
    static const uint8_t sizes[] = {1, 2, 4, 4, 8, 8, 1, 1, 4, 4, 8, 8};
    uint64_t type = 0;
    if (!read_field(walker, 1, &type)) {
        return false;
    }
    if (type == 'S' || type == 'R') {
        uint64_t length = 0;
        return read_field(walker, 4, &length) && skip(walker, length);
    }
    const char *known = memchr(types, (int)type, sizeof sizes);
    if (!known) {
        return contents_fail(walker->contents, walker->at - 1, walker->error,
                             "a property has no known type, so the file is damaged");
    }
    return type >= 'a' ? check_array(walker, sizes[known - types])
                       : skip(walker, sizes[known - types]);
}

/* A model starts with its id, and a link between objects with the string "OO" and their two. The
 * walker has just passed the properties, which follow the name. */
static void note_record(const Walker *walker, Word name)
{
    static const char LINK_START[] = "S\2\0\0\0OOL";
    enum { CHILD_AT = sizeof LINK_START - 1, PARENT_AT = CHILD_AT + sizeof(uint64_t) + 1 };
    const char *properties = name.start + name.length;
    size_t size = (size_t)(walker->contents->bytes + walker->at - properties);
    if (word_is(name, "Model") && size > 0 && properties[0] == 'L') {
        map_add(&walker->tree->models, properties + 1, sizeof(uint64_t));
    }
    if (word_is(name, "C") && size >= PARENT_AT + sizeof(uint64_t) &&
        memcmp(properties, LINK_START, CHILD_AT) == 0) {
        FbxLink *link = array_extend(&walker->tree->links, 1);
        memcpy(&link->child, properties + CHILD_AT, sizeof link->child);
        memcpy(&link->parent, properties + PARENT_AT, sizeof link->parent);
    }
}

/* Sets `end` to where the record ends, or to 0 for the empty one that closes a list. */
static bool check_record(Walker *walker, int depth, uint64_t *end)
{
    size_t start = walker->at;
    uint64_t property_count = 0;
    uint64_t name_length = 0;
    if (depth == MAX_DEPTH) {
        return contents_fail(walker->contents, start, walker->error, TOO_DEEP);
    }
    bool ok = read_field(walker, walker->field_size, end) &&
              read_field(walker, walker->field_size, &property_count) &&
              skip(walker, walker->field_size) && read_field(walker, 1, &name_length) &&
              skip(walker, name_length);
    const char *name_end = walker->contents->bytes + walker->at;
    for (uint64_t i = 0; ok && i < property_count; i++) {
        ok = check_property(walker);
    }
    if (ok) {
        note_record(walker, (Word){name_end - name_length, name_length});
    }
    for (uint64_t child_end = 1; ok && walker->at < *end && child_end != 0;) {
        ok = check_record(walker, depth + 1, &child_end);
    }
    return ok && (*end == 0 || *end == walker->at ||
                  contents_fail(walker->contents, start, walker->error,
                                "a record does not end where it says, so the file is damaged"));
}

static bool check_binary(const Contents *contents, FbxTree *tree, Error *error)
{
    Walker walker = {.contents = contents, .error = error, .tree = tree};
    bool ok = skip(&walker, HEADER_BYTES);
    walker.field_size =
        ok && contents_u32(contents, VERSION_OFFSET) >= FIRST_64_BIT_VERSION ? 8 : 4;
    for (uint64_t end = 1; ok && end != 0;) {
        ok = check_record(&walker, 0, &end);
    }
    return ok;
}

static const char *skip_separators(const char *at)
{
    return at + strspn(at, " \t\r\n,");
}

/* These are written `Model: id` and `C: "OO", child, parent`. */
static void note_text(FbxTree *tree, const char *at)
{
    if (strncmp(at, "Model:", 6) == 0) {
        map_add(&tree->models, &(uint64_t){strtoull(at + 6, NULL, 10)}, sizeof(uint64_t));
    }
    if (strncmp(at, "C:", 2) == 0 && strncmp(skip_separators(at + 2), "\"OO\"", 4) == 0) {
        char *end = NULL;
        FbxLink *link = array_extend(&tree->links, 1);
        link->child = strtoull(skip_separators(skip_separators(at + 2) + 4), &end, 10);
        link->parent = strtoull(skip_separators(end), NULL, 10);
    }
}

/* An embedded file is `Content:` and strings of base64. assimp frees one twice if they are not. */
static bool is_damaged_content(const char *at)
{
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (strncmp(at, "Content:", 8) != 0) {
        return false;
    }
    for (at = skip_separators(at + 8); *at == '"'; at = skip_separators(at + 1)) {
        size_t digits = strspn(at + 1, DIGITS);
        size_t padding = strspn(at + 1 + digits, "=");
        at += 1 + digits + padding;
        if (*at != '"' || padding > 2 || (padding > 0 && (digits + padding) % 4 != 0)) {
            return *at != '\0'; /* truncation is reported later */
        }
    }
    bool is_key_next = at[strcspn(at, ":\",\r\n")] == ':';
    return !is_key_next && *at != '}' && *at != ';' && *at != '\0';
}

/* An array is written "*count { a: values }", and a comment starts with ';'. */
static bool check_text(const Contents *contents, FbxTree *tree, Error *error)
{
    Cursor cursor = {contents, contents->bytes, error};
    int depth = 0;
    bool is_quoted = false;
    for (; *cursor.at != '\0'; cursor.at++) {
        char c = *cursor.at;
        is_quoted ^= c == '"';
        if (is_quoted) {
            continue;
        }
        if (c == 'M' || c == 'C') {
            note_text(tree, cursor.at);
        }
        if (c == 'C' && is_damaged_content(cursor.at)) {
            return cursor_fail(&cursor, "an embedded file is damaged: it is not base64");
        }
        cursor.at += c == ';' ? strcspn(cursor.at + 1, "\r\n") : 0;
        depth += (c == '{') - (c == '}');
        if (depth < 0 || depth > MAX_DEPTH) {
            return cursor_fail(&cursor, depth < 0 ? "a '}' closes nothing" : TOO_DEEP);
        }
        if (c == '*' && strtoull(cursor.at + 1, NULL, 10) > contents->size) {
            return cursor_fail(&cursor, "an array declares more values than the file holds");
        }
    }
    if (!cursor_at_end(&cursor)) {
        return cursor_fail(&cursor, "the file is neither binary FBX nor text");
    }
    return (depth == 0 && !is_quoted) || cursor_fail(&cursor, "the file is cut off");
}

bool fbx_check(const Contents *contents, Error *error)
{
    bool is_binary = strncmp(contents->bytes, SIGNATURE, strlen(SIGNATURE)) == 0;
    FbxTree tree = {0};
    bool ok = is_binary ? check_binary(contents, &tree, error) : check_text(contents, &tree, error);
    const char *fault = ok ? fbx_tree_fault(&tree) : NULL;
    fbx_tree_free(&tree);
    return fault ? fail(error, STATUS_BAD_SCENE, "%s: %s", contents->path, fault) : ok;
}
