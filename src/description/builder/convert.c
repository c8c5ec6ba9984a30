#include "src/description/builder/convert.h"

#include <math.h>

#include "src/description/builder/convert_pixels.h"
#include "src/description/builder/texture_math.h"

#define WHOLE_VALUE UINT32_MAX

/* Keeps error formatting, with its large stack buffers, out of the loops over numbers. */
#define COLD __attribute__((cold, noinline))

typedef struct {
    Builder *builder;
    const Field *field;
    Setting *setting;
    uint32_t item; /* the item of a list that is being read, or WHOLE_VALUE */
} Conversion;

#define fail_conversion(conversion, ...) \
    builder_fail((conversion)->builder, (conversion)->setting->span, __VA_ARGS__)

static const char *name_of(const Conversion *conversion)
{
    return property_name(conversion->setting->property);
}

static Phrase subject(const Conversion *conversion)
{
    return conversion->item == WHOLE_VALUE
               ? phrase("'%s'", name_of(conversion))
               : phrase("%s[%u]", name_of(conversion), conversion->item);
}

static void *allocate_for(const Conversion *conversion, size_t size)
{
    return builder_allocate(conversion->builder, conversion->setting->span, size);
}

COLD static void report_mismatch(const Conversion *conversion, Value value)
{
    Builder *builder = conversion->builder;
    Diagnostics *diagnostics = &builder->description->diagnostics;
    Span span = conversion->setting->span;
    Phrase wanted = field_words(conversion->field);
    Phrase found = value_words(value);
    if (conversion->item == WHOLE_VALUE) {
        builder_error(builder, span, "%s must be %s, not %s", subject(conversion).text, wanted.text,
                      found.text);
    } else {
        builder_error(builder, span, "'%s' must be %s, but %s is %s", name_of(conversion),
                      wanted.text, subject(conversion).text, found.text);
    }
    uint32_t width = kind_table[conversion->field->kind].width;
    if (is_any_list(value) && width > 0 && value.count > width && !has_texture(value)) {
        note_decimal_comma(diagnostics, span);
    } else if (value.kind == VALUE_STRING && conversion->field->kind == KIND_COLOR &&
               !is_built_offset(span.start)) {
        hint_at(diagnostics, span, "for a hex colour, write srgb(\"#ff8800\")");
    }
}

/* Gives `holds`. If that is false, reports that the value has the wrong type or shape. */
static inline bool require(const Conversion *conversion, Value value, bool holds)
{
    if (!holds) {
        report_mismatch(conversion, value);
    }
    return holds;
}

static inline bool in_range(const Range *range, double number)
{
    switch (range->kind) {
    case RANGE_NOT_ZERO:
        return number != 0;
    case RANGE_AT_LEAST:
        return number >= range->low;
    case RANGE_ABOVE:
        return number > range->low;
    case RANGE_FROM_TO:
        /* A result such as 0.1 * 3 / 0.3 may round to just past the top. */
        return number >= range->low && number <= range->high + 1e-14;
    case RANGE_BETWEEN:
        return number > range->low && number < range->high;
    default:
        return true;
    }
}

COLD static void report_number(const Conversion *conversion, const char *wanted, Value value)
{
    const char *prefix = kind_table[conversion->field->kind].width == 1 ? "" : "each number of ";
    Phrase found = value.kind == VALUE_NUMBER ? phrase("%.15g", value.number) : value_words(value);
    builder_error(conversion->builder, conversion->setting->span, "%s%s must be %s, not %s", prefix,
                  subject(conversion).text, wanted, found.text);
}

/* The first condition of check_number that the value breaks. */
static Phrase unmet_condition(const Field *field, Value value)
{
    if (value.kind != VALUE_NUMBER) {
        return phrase("a number");
    }
    if (!isfinite(value.number)) {
        return phrase("finite");
    }
    if (!in_range(&field->range, value.number)) {
        return range_words(field->range);
    }
    if (fabs(value.number) > LIMIT_MAGNITUDE) {
        return phrase("within the limit of %g", LIMIT_MAGNITUDE);
    }
    return phrase("a whole number");
}

COLD static void report_unmet_condition(const Conversion *conversion, Value value)
{
    report_number(conversion, unmet_condition(conversion->field, value).text, value);
}

static inline bool check_number(const Conversion *conversion, Value value)
{
    const Field *field = conversion->field;
    if (value.kind == VALUE_NUMBER && in_range(&field->range, value.number) &&
        fabs(value.number) <= LIMIT_MAGNITUDE &&
        (!kind_table[field->kind].whole || value.number == floor(value.number))) {
        return true;
    }
    report_unmet_condition(conversion, value);
    return false;
}

static bool read_vector(const Conversion *conversion, Value value, double *numbers)
{
    const KindInfo *kind = &kind_table[conversion->field->kind];
    bool is_broadcast = value.kind == VALUE_NUMBER && kind->broadcasts;
    bool lacks_k3 = conversion->field->kind == KIND_DISTORTION && value.count == kind->width - 1;
    bool has_length = is_any_list(value) && (value.count == kind->width || lacks_k3);
    if (!require(conversion, value, is_broadcast || has_length)) {
        return false;
    }
    ListIterator items = {.list = value};
    numbers[kind->width - 1] = 0;
    for (uint32_t i = 0; i < kind->width - lacks_k3; i++) {
        Value item = is_broadcast ? value : next_item(&items);
        if (!check_number(conversion, item)) {
            return false;
        }
        numbers[i] = item.number;
    }
    return true;
}

static bool convert_vector(const Conversion *conversion, Value value)
{
    Kind kind = conversion->field->kind;
    double *v = allocate_for(conversion, kind_table[kind].width * sizeof *v);
    if (!v || !read_vector(conversion, value, v)) {
        return false;
    }
    if (kind == KIND_DIRECTION && v[0] == 0 && v[1] == 0 && v[2] == 0) {
        return fail_conversion(conversion, "'%s' is a direction, so it cannot be zero",
                               name_of(conversion));
    }
    if (conversion->setting->property == PROP_QUATERNION && v[0] == 0 && v[1] == 0 && v[2] == 0 &&
        v[3] == 0) {
        return fail_conversion(conversion,
                               "'quaternion' cannot be zero; [0, 0, 0, 1] does not turn");
    }
    if (kind == KIND_MATRIX && (v[12] != 0 || v[13] != 0 || v[14] != 0 || v[15] != 1)) {
        return fail_conversion(
            conversion,
            "'%s' must end in 0, 0, 0, 1: it goes row by row, with the translation at 3, 7 and 11",
            name_of(conversion));
    }
    conversion->setting->numbers = v;
    return true;
}

static bool convert_vectors(Conversion *conversion, Value list)
{
    if (!require(conversion, list, is_any_list(list) && list.count > 0)) {
        return false;
    }
    size_t width = kind_table[conversion->field->kind].width;
    double *numbers = allocate_for(conversion, list.count * width * sizeof *numbers);
    if (!numbers) {
        return false;
    }
    ListIterator vectors = {.list = list};
    for (uint32_t i = 0; i < list.count; i++) {
        conversion->item = i;
        if (!read_vector(conversion, next_item(&vectors), numbers + i * width)) {
            return false;
        }
    }
    conversion->setting->count = list.count;
    conversion->setting->numbers = numbers;
    return true;
}

/* Three plain numbers are one colour; any other list has a colour for each item. */
static bool convert_colors(Conversion *conversion, Value value)
{
    if (is_any_list(value) && value.count > 0 &&
        (value.count != 3 || is_any_list(next_item(&(ListIterator){.list = value})))) {
        return convert_vectors(conversion, value);
    }
    conversion->setting->count = 1;
    return convert_vector(conversion, value);
}

/* A constant among textures becomes a texture too. */
static const Node *texture_of_item(const Conversion *conversion, Value item)
{
    if (is_texture(item)) {
        return item.node;
    }
    Value operands[3];
    double color[3] = {0};
    bool is_constant = !is_texture_vector(item);
    if (is_constant && !read_vector(conversion, item, color)) {
        return NULL;
    }
    for (int i = 0; i < 3; i++) {
        operands[i] = is_constant ? number_value(color[i]) : item.items[i];
    }
    return builder_apply(conversion->builder, OPERATION_VECTOR, operands,
                         conversion->setting->span);
}

/* Every item is a colour, even in a list of three numbers. */
static bool convert_ramp_colors(Conversion *conversion, Value list)
{
    bool has_textures = false;
    for (uint32_t i = 0; list.kind == VALUE_LIST && i < list.count; i++) {
        has_textures |= is_texture(list.items[i]) || is_texture_vector(list.items[i]);
    }
    if (!has_textures) {
        return convert_vectors(conversion, list);
    }
    const Node **nodes = allocate_for(conversion, list.count * sizeof(const Node *));
    for (uint32_t i = 0; nodes && i < list.count; i++) {
        conversion->item = i;
        nodes[i] = texture_of_item(conversion, list.items[i]);
        if (!nodes[i]) {
            return false;
        }
    }
    conversion->setting->holds = HOLDS_CHILDREN;
    conversion->setting->count = list.count;
    conversion->setting->children = nodes;
    return nodes != NULL;
}

static bool read_indices(const Conversion *conversion, Value face, uint32_t *indices)
{
    ListIterator corners = {.list = face};
    for (uint32_t i = 0; i < face.count; i++) {
        Value index = next_item(&corners);
        if (index.kind != VALUE_NUMBER || !(index.number >= 0 && index.number <= UINT32_MAX) ||
            index.number != (uint32_t)index.number) {
            report_number(conversion, "an index: 0, 1, 2 and so on", index);
            return false;
        }
        indices[i] = (uint32_t)index.number;
    }
    return true;
}

static bool count_corners(Conversion *conversion, Value list, size_t *count)
{
    ListIterator faces = {.list = list};
    for (uint32_t i = 0; i < list.count; i++) {
        Value face = next_item(&faces);
        conversion->item = i;
        if (!require(conversion, face, is_any_list(face) && face.count >= 3)) {
            return false;
        }
        *count += face.count;
    }
    return true;
}

static bool convert_faces(Conversion *conversion, Value list)
{
    size_t corner_count = 0;
    if (!require(conversion, list, is_any_list(list) && list.count > 0) ||
        !count_corners(conversion, list, &corner_count)) {
        return false;
    }
    /* The limit on memory keeps the starts within 32 bits. */
    uint32_t *starts = allocate_for(conversion, (corner_count + list.count + 1) * sizeof *starts);
    if (!starts) {
        return false;
    }
    uint32_t *indices = starts + list.count + 1;
    ListIterator faces = {.list = list};
    for (uint32_t i = 0; i < list.count; i++) {
        Value face = next_item(&faces);
        conversion->item = i;
        starts[i + 1] = starts[i] + face.count;
        if (!read_indices(conversion, face, indices + starts[i])) {
            return false;
        }
    }
    conversion->setting->count = list.count;
    conversion->setting->faces = starts;
    return true;
}

COLD static void report_unknown_choice(const Conversion *conversion, Value string)
{
    char *written = format_text("%.*s", (int)string.count, string.text);
    Suggestion suggestion = {.written = written};
    for (const char *const *choice = conversion->field->choices; *choice; choice++) {
        suggestion_consider(&suggestion, *choice);
    }
    builder_error(conversion->builder, conversion->setting->span, "'%s' must be %s, not \"%s\"%s",
                  name_of(conversion), field_words(conversion->field).text, written,
                  did_you_mean(&suggestion).text);
    release(written);
}

/* The choice's index, or -1 on failure. */
static int read_choice(const Conversion *conversion, Value value)
{
    if (!require(conversion, value, value.kind == VALUE_STRING) ||
        !builder_spend_steps(conversion->builder, conversion->setting->span, 1)) {
        return -1;
    }
    const char *const *choices = conversion->field->choices;
    for (int i = 0; choices[i]; i++) {
        if (strlen(choices[i]) == value.count && memcmp(choices[i], value.text, value.count) == 0) {
            return i;
        }
    }
    report_unknown_choice(conversion, value);
    return -1;
}

static bool convert_choice_pair(Conversion *conversion, Value value)
{
    if (!is_any_list(value) || value.count != 2) {
        conversion->setting->number = read_choice(conversion, value);
        return conversion->setting->number >= 0;
    }
    int choices[2];
    ListIterator items = {.list = value};
    for (uint32_t i = 0; i < 2; i++) {
        conversion->item = i;
        choices[i] = read_choice(conversion, next_item(&items));
        if (choices[i] < 0) {
            return false;
        }
    }
    conversion->setting->number = choices[0] + CHOICE_PAIR_BASE * (choices[0] ^ choices[1]);
    return true;
}

static bool convert_choices(Conversion *conversion, Value list)
{
    if (!require(conversion, list, is_any_list(list))) {
        return false;
    }
    uint32_t bits = 0;
    ListIterator items = {.list = list};
    for (conversion->item = 0; conversion->item < list.count; conversion->item++) {
        int choice = read_choice(conversion, next_item(&items));
        if (choice < 0) {
            return false;
        }
        bits |= 1u << choice;
    }
    conversion->setting->number = bits;
    return true;
}

static bool is_accepted_node(const Field *field, Value value)
{
    return value.kind == VALUE_NODE && (node_class(value.node) & field->classes);
}

static bool read_named_node(const Conversion *conversion, Value pair, NamedNode *named)
{
    if (!require(conversion, pair,
                 pair.kind == VALUE_LIST && pair.count == 2 && pair.items[0].kind == VALUE_STRING &&
                     is_accepted_node(conversion->field, pair.items[1]))) {
        return false;
    }
    named->name =
        builder_copy_string(conversion->builder, conversion->setting->span, pair.items[0]);
    named->node = pair.items[1].node;
    return named->name != NULL;
}

static bool convert_named_nodes(Conversion *conversion, Value list)
{
    if (!require(conversion, list, is_any_list(list))) {
        return false;
    }
    NamedNode *pairs = allocate_for(conversion, list.count * sizeof *pairs);
    if (!pairs) {
        return false;
    }
    ListIterator items = {.list = list};
    for (conversion->item = 0; conversion->item < list.count; conversion->item++) {
        if (!read_named_node(conversion, next_item(&items), &pairs[conversion->item])) {
            return false;
        }
    }
    conversion->setting->count = list.count;
    conversion->setting->named_nodes = pairs;
    return true;
}

static bool convert_string(const Conversion *conversion, Value value)
{
    Setting *setting = conversion->setting;
    bool is_file = conversion->field->kind == KIND_FILE;
    if (!require(conversion, value, value.kind == VALUE_STRING && (value.count > 0 || !is_file))) {
        return false;
    }
    setting->count = builder_string_source(conversion->builder, value, setting->span);
    setting->text = builder_copy_string(conversion->builder, setting->span, value);
    return setting->text != NULL;
}

static bool convert_number(const Conversion *conversion, Value value)
{
    conversion->setting->holds = HOLDS_NUMBER;
    conversion->setting->number = value.number;
    return require(conversion, value, value.kind == VALUE_NUMBER) &&
           check_number(conversion, value);
}

static bool convert_by_kind(Conversion *conversion, Value value)
{
    Setting *setting = conversion->setting;
    setting->holds = HOLDS_OTHER;
    switch (conversion->field->kind) {
    case KIND_NUMBER:
    case KIND_INTEGER:
        return convert_number(conversion, value);
    case KIND_NAME_OR_INDEX:
        return value.kind == VALUE_STRING ? convert_string(conversion, value)
                                          : convert_number(conversion, value);
    case KIND_BOOL:
        setting->holds = HOLDS_NUMBER;
        setting->number = value.kind == VALUE_BOOL && value.truth;
        return require(conversion, value, value.kind == VALUE_BOOL);
    case KIND_CHOICE:
        setting->holds = HOLDS_NUMBER;
        setting->number = read_choice(conversion, value);
        return setting->number >= 0;
    case KIND_CHOICE_PAIR:
        setting->holds = HOLDS_NUMBER;
        return convert_choice_pair(conversion, value);
    case KIND_CHOICE_LIST:
        setting->holds = HOLDS_NUMBER;
        return convert_choices(conversion, value);
    case KIND_STRING:
    case KIND_FILE:
        return convert_string(conversion, value);
    case KIND_NODE:
        return require(conversion, value, false);
    case KIND_VECTOR_LIST:
    case KIND_VECTOR2_LIST:
        return convert_vectors(conversion, value);
    case KIND_COLOR_LIST:
        return convert_colors(conversion, value);
    case KIND_RAMP_COLORS:
        return convert_ramp_colors(conversion, value);
    case KIND_FACE_LIST:
        return convert_faces(conversion, value);
    case KIND_NAMED_NODES:
        return convert_named_nodes(conversion, value);
    case KIND_PIXELS:
        return require(conversion, value,
                       value.kind == VALUE_PIXELS || (is_any_list(value) && value.count > 0)) &&
               convert_pixels(conversion->builder, value, setting);
    default:
        setting->holds = HOLDS_NUMBERS;
        return convert_vector(conversion, value);
    }
}

bool convert_value(Builder *builder, const Field *field, Value value, Setting *setting)
{
    if ((field->classes & CLASS_TEXTURE) && is_texture_vector(value)) {
        value = node_value(builder_apply(builder, OPERATION_VECTOR, value.items, setting->span));
        if (!value.node) {
            return false;
        }
    }
    if (is_accepted_node(field, value) && field->kind != KIND_NAMED_NODES) {
        setting->holds = HOLDS_NODE;
        setting->node = value.node;
        return true;
    }
    return convert_by_kind(&(Conversion){builder, field, setting, WHOLE_VALUE}, value);
}
