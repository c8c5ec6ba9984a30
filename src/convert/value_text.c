#include "src/convert/value_text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "src/base/printable.h"
#include "src/description/node_table.h"

void write_line_break(Text *text, int indent)
{
    text_append(text, "\n%*s", indent * INDENT_WIDTH, "");
}

/* A number that has a shorter form is printed in it with DBL_DIG digits, since %g drops zeros. */
void write_number(Text *text, double number)
{
    char digits[32];
    int count = DBL_DIG;
    do {
        snprintf(digits, sizeof digits, "%.*g", count++, number);
    } while (count <= DBL_DECIMAL_DIG && strtod(digits, NULL) != number);
    text_append(text, "%s", digits);
}

/* For a number that the compiler rounds to a float before it does anything else. */
static void write_float(Text *text, float number)
{
    char digits[32];
    int count = FLT_DIG;
    do {
        snprintf(digits, sizeof digits, "%.*g", count++, (double)number);
    } while (count <= DBL_DECIMAL_DIG && (float)strtod(digits, NULL) != number);
    write_number(text, strtod(digits, NULL));
}

static bool is_same_number(double a, double b)
{
    return a == b && !signbit(a) == !signbit(b);
}

void write_vector(Text *text, const double *numbers, size_t count, bool may_broadcast)
{
    for (size_t i = 1; i < count; i++) {
        may_broadcast &= is_same_number(numbers[i], numbers[0]);
    }
    if (may_broadcast) {
        write_number(text, numbers[0]);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        text_append(text, "%s", i == 0 ? "[" : ", ");
        write_number(text, numbers[i]);
    }
    text_append(text, "]");
}

bool is_quotable(const char *string)
{
    return !strpbrk(string, "\"\r\n");
}

void write_string(Text *text, const char *string)
{
    size_t first = text->count + 1;
    text_append(text, "\"%s\"", string);
    for (char *c = text->items + first; c < text->items + text->count - 1; c++) {
        if (*c == '"') {
            *c = '\'';
        } else if (*c == '\r' || *c == '\n') {
            *c = ' ';
        }
    }
}

void write_comment(Text *text, const char *words)
{
    size_t first = text->count;
    text_append(text, "# %s", words);
    text->count = first + make_printable(text->items + first, text->count - first);
    text->items[text->count] = '\0';
}

/* Emission that is set overrides a group's and a file's, and a size that of --cameras. */
bool is_default(NodeType type, const Setting *setting)
{
    const Field *field = field_of(type, setting->property);
    if (field->unset || setting->property == PROP_EMISSION || setting->property == PROP_SIZE) {
        return false;
    }
    if (setting->holds != HOLDS_NUMBERS) {
        return setting->holds == HOLDS_NUMBER &&
               is_same_number(setting->number, field->fallback[0]);
    }
    for (uint32_t i = 0; i < kind_table[field->kind].width; i++) {
        if (!is_same_number(setting->numbers[i], field->fallback[i])) {
            return false;
        }
    }
    return true;
}

/* Lists */

typedef struct {
    const Setting *setting;
    size_t width;
    bool may_broadcast; /* except in a ramp, three plain numbers would be one colour */
    size_t row;         /* of pixels */
} List;

typedef void ItemWriter(Text *text, const List *list, size_t index);

static size_t line_length(const Text *text)
{
    const char *line_break = memrchr(text->items, '\n', text->count);
    return line_break ? (size_t)(text->items + text->count - line_break - 1) : text->count;
}

/* Fills each line with as many items as fit. */
static void write_list(Text *text, const List *list, size_t count, ItemWriter *write, int indent)
{
    size_t first = text->count;
    text_append(text, "[");
    for (size_t i = 0; i < count && (indent != ONE_LINE || text->count - first <= LINE_WIDTH);
         i++) {
        text_append(text, "%s", i > 0 ? "," : "");
        size_t start = text->count;
        text_append(text, "%s", i > 0 ? " " : "");
        write(text, list, i);
        if (indent != ONE_LINE && (i == 0 || line_length(text) >= LINE_WIDTH)) {
            text->count = start;
            write_line_break(text, indent + 1);
            write(text, list, i);
        }
    }
    if (indent != ONE_LINE) {
        write_line_break(text, indent);
    }
    text_append(text, "]");
}

static void write_vertex(Text *text, const List *list, size_t index)
{
    for (size_t i = 0; i < list->width; i++) {
        text_append(text, "%s", i == 0 ? "[" : ", ");
        write_float(text, (float)list->setting->numbers[index * list->width + i]);
    }
    text_append(text, "]");
}

static void write_color(Text *text, const List *list, size_t index)
{
    write_vector(text, list->setting->numbers + 3 * index, 3, list->may_broadcast);
}

static void write_face(Text *text, const List *list, size_t index)
{
    const uint32_t *starts = list->setting->faces;
    const uint32_t *indices = starts + list->setting->count + 1;
    for (uint32_t i = starts[index]; i < starts[index + 1]; i++) {
        text_append(text, "%s%u", i == starts[index] ? "[" : ", ", indices[i]);
    }
    text_append(text, "]");
}

static void write_pixel(Text *text, const List *list, size_t x)
{
    const Pixels *pixels = list->setting->pixels;
    const float *values = pixels->values;
    for (size_t i = 0; i < pixels->channels; i++) {
        text_append(text, "%s", pixels->channels == 1 ? "" : i == 0 ? "[" : ", ");
        write_float(text, values[(list->row * pixels->width + x) * pixels->channels + i]);
    }
    text_append(text, "%s", pixels->channels == 1 ? "" : "]");
}

/* Only floats are ever written out. */
static void write_pixels(Text *text, const Setting *setting, int indent)
{
    size_t first = text->count;
    text_append(text, "[");
    for (size_t y = 0; y < setting->pixels->height; y++) {
        if (indent == ONE_LINE && text->count - first > LINE_WIDTH) {
            return;
        }
        text_append(text, "%s", y == 0 ? "" : indent == ONE_LINE ? ", " : ",");
        if (indent != ONE_LINE) {
            write_line_break(text, indent + 1);
        }
        write_list(text, &(List){.setting = setting, .row = y}, setting->pixels->width, write_pixel,
                   indent == ONE_LINE ? ONE_LINE : indent + 1);
    }
    if (indent != ONE_LINE) {
        write_line_break(text, indent);
    }
    text_append(text, "]");
}

static void write_matrix(Text *text, const double *numbers, int indent)
{
    text_append(text, "[");
    for (int i = 0; i < 16; i++) {
        text_append(text, "%s", i > 0 ? "," : "");
        if (i % 4 == 0 && indent != ONE_LINE) {
            write_line_break(text, indent + 1);
        } else if (i > 0) {
            text_append(text, "%s", i % 4 == 0 ? "  " : " ");
        }
        write_number(text, numbers[i]);
    }
    if (indent != ONE_LINE) {
        write_line_break(text, indent);
    }
    text_append(text, "]");
}

/* Choices */

static void write_choice_pair(Text *text, const char *const *choices, int pair)
{
    int u = pair % CHOICE_PAIR_BASE;
    int v = u ^ (pair / CHOICE_PAIR_BASE);
    if (u == v) {
        write_string(text, choices[u]);
    } else {
        text_append(text, "[\"%s\", \"%s\"]", choices[u], choices[v]);
    }
}

static void write_choices(Text *text, const char *const *choices, uint32_t bits)
{
    text_append(text, "[");
    for (uint32_t i = 0; choices[i]; i++) {
        if (bits >> i & 1u) {
            text_append(text, "\"%s\"%s", choices[i], bits >> (i + 1) ? ", " : "");
        }
    }
    text_append(text, "]");
}

/* A point reads better with its three coordinates, and a size with its two. */
static bool reads_well_as_one(NodeType type, Property property)
{
    Kind kind = field_of(type, property)->kind;
    return kind == KIND_COLOR || property == PROP_SCALE ||
           (kind == KIND_VECTOR && node_table[type].class == CLASS_TEXTURE);
}

static void write_one_number(Text *text, const Field *field, double number)
{
    if (field->kind == KIND_BOOL) {
        text_append(text, "%s", number != 0 ? "true" : "false");
    } else if (field->kind == KIND_CHOICE_LIST) {
        write_choices(text, field->choices, (uint32_t)number);
    } else if (field->choices) {
        write_choice_pair(text, field->choices, (int)number);
    } else {
        write_number(text, number);
    }
}

void write_plain_value(Text *text, NodeType type, const Setting *setting, int indent)
{
    const Field *field = field_of(type, setting->property);
    List list = {.setting = setting,
                 .width = kind_table[field->kind].width,
                 .may_broadcast = field->kind == KIND_RAMP_COLORS};
    if (setting->holds == HOLDS_NUMBER) {
        write_one_number(text, field, setting->number);
    } else if (is_text_kind(field->kind)) {
        write_string(text, setting->text);
    } else if (field->kind == KIND_MATRIX) {
        write_matrix(text, setting->numbers, indent);
    } else if (setting->holds == HOLDS_NUMBERS) {
        write_vector(text, setting->numbers, list.width,
                     reads_well_as_one(type, setting->property));
    } else if (field->kind == KIND_PIXELS) {
        write_pixels(text, setting, indent);
    } else if (field->kind == KIND_FACE_LIST) {
        write_list(text, &list, setting->count, write_face, indent);
    } else if (field->kind == KIND_COLOR_LIST && setting->count == 1) {
        write_vector(text, setting->numbers, 3, true);
    } else {
        write_list(text, &list, setting->count,
                   setting->property == PROP_COLORS ? write_color : write_vertex, indent);
    }
}
