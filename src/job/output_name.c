#include "src/job/output_name.h"

#include <ctype.h>
#include <string.h>

#include "src/base/path.h"
#include "src/base/text.h"

static const char VIEW_MARKER[] = "{view}";

static void find_percent_marker(OutputName *name)
{
    for (const char *c = path_file_name(name->path); *c; c++) {
        if (c[0] == '%' && c[1] == '0' && c[2] >= '1' && c[2] <= '9' && c[3] == 'd') {
            name->marker_start = (int)(c - name->path);
            name->marker_length = 4;
            name->digits = c[2] - '0';
        }
    }
}

static void find_hash_marker(OutputName *name)
{
    const char *run = strchr(path_file_name(name->path), '#');
    while (run) {
        name->marker_start = (int)(run - name->path);
        name->marker_length = (int)strspn(run, "#");
        name->digits = name->marker_length;
        run = strchr(run + name->marker_length, '#');
    }
}

OutputName output_name_parse(const char *path, bool with_hashes)
{
    OutputName name = {.path = path, .reads_braces = true};
    find_percent_marker(&name);
    if (with_hashes && !output_name_has_frame(&name)) {
        find_hash_marker(&name);
    }
    return name;
}

bool output_name_has_frame(const OutputName *name)
{
    return name->marker_length > 0;
}

bool output_name_has_view(const OutputName *name)
{
    return name->reads_braces && strstr(name->path, VIEW_MARKER);
}

/* The length of the name in the braces that open at `text`, or 0. */
static size_t field_length(const char *text)
{
    static const char LETTERS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    if (text[0] != '{' || isdigit((unsigned char)text[1])) {
        return 0;
    }
    size_t length = strspn(text + 1, LETTERS);
    return text[1 + length] == '}' ? length : 0;
}

size_t output_name_find_field(const char **cursor)
{
    for (const char *c = *cursor; *c; c++) {
        size_t length = field_length(c);
        if (length > 0) {
            *cursor = c + 1;
            return length;
        }
    }
    return 0;
}

static const NameField *field_at(const OutputName *name, const char *text)
{
    size_t length = field_length(text);
    for (size_t i = 0; length > 0 && i < name->fields.count; i++) {
        const NameField *field = &name->fields.items[i];
        if (strlen(field->name) == length && strncmp(field->name, text + 1, length) == 0) {
            return field;
        }
    }
    return NULL;
}

/* Appends what the template has at `at`, and gives the number of its bytes that this stands for. */
static size_t fill_next(Text *path, const OutputName *name, const char *at, int frame, int view)
{
    if (output_name_has_frame(name) && at == name->path + name->marker_start) {
        text_append(path, "%0*d", name->digits, frame);
        return (size_t)name->marker_length;
    }
    if (name->reads_braces && view != NO_VIEW &&
        strncmp(at, VIEW_MARKER, strlen(VIEW_MARKER)) == 0) {
        text_append(path, "%04d", view);
        return strlen(VIEW_MARKER);
    }
    const NameField *field = name->reads_braces ? field_at(name, at) : NULL;
    if (field) {
        text_append(path, "%s", field->value);
        return strlen(field->name) + 2;
    }
    text_append(path, "%c", *at);
    return 1;
}

char *output_name_for_view(const OutputName *name, int frame, int view)
{
    Text path = {0};
    text_append(&path, "%s", "");
    for (const char *at = name->path; *at;) {
        at += fill_next(&path, name, at, frame, view);
    }
    return path.items;
}

char *output_name_for_frame(const OutputName *name, int frame)
{
    return output_name_for_view(name, frame, NO_VIEW);
}
