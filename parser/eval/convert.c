/* Checks a value against a property's row in the table, and packs it as a node stores it. */
#include <string.h>

#include "parser/eval/evaluator.h"

#define WHOLE_VALUE UINT32_MAX

typedef struct {
    Evaluator *evaluator;
    Property property;
    const Field *field;
    Span span;
    uint32_t item; /* the item of a list that is being read, or WHOLE_VALUE */
} Conversion;

static Phrase subject(const Conversion *conversion)
{
    const char *name = property_name(conversion->property);
    return conversion->item == WHOLE_VALUE ? phrase("'%s'", name)
                                           : phrase("%s[%u]", name, conversion->item);
}

static _Noreturn void reject(const Conversion *conversion, Value value)
{
    Evaluator *evaluator = conversion->evaluator;
    Phrase wanted = field_words(conversion->field);
    Phrase found = value_words(value);
    if (conversion->item == WHOLE_VALUE) {
        complain_at(evaluator, conversion->span, "%s must be %s, not %s", subject(conversion).text,
                    wanted.text, found.text);
    } else {
        complain_at(evaluator, conversion->span, "'%s' must be %s, but %s is %s",
                    property_name(conversion->property), wanted.text, subject(conversion).text,
                    found.text);
    }
    uint32_t width = kind_table[conversion->field->kind].width;
    if (value.kind == VALUE_LIST && width > 0 && value.count > width) {
        hint_decimal_comma(evaluator, conversion->span);
    } else if (value.kind == VALUE_STRING && conversion->field->kind == KIND_COLOR) {
        hint_at(diagnostics_of(evaluator), conversion->span,
                "for a hex colour, write srgb(\"#ff8800\")");
    }
    stop(evaluator);
}

static bool in_range(Range range, double number)
{
    switch (range.kind) {
    case RANGE_NOT_ZERO:
        return number != 0;
    case RANGE_AT_LEAST:
        return number >= range.low;
    case RANGE_ABOVE:
        return number > range.low;
    case RANGE_FROM_TO:
        /* A sum such as 0.1 * 3 / 0.3 may round to just past the top. */
        return number >= range.low && number <= range.high + 1e-14;
    case RANGE_BETWEEN:
        return number > range.low && number < range.high;
    default:
        return true;
    }
}

static _Noreturn void reject_number(const Conversion *conversion, const char *wanted, Value value)
{
    const char *prefix = kind_table[conversion->field->kind].width == 1 ? "" : "each number of ";
    Phrase found = value.kind == VALUE_NUMBER ? phrase("%.15g", value.number) : value_words(value);
    fail_at(conversion->evaluator, conversion->span, "%s%s must be %s, not %s", prefix,
            subject(conversion).text, wanted, found.text);
}

static double checked_number(const Conversion *conversion, Value value)
{
    const Field *field = conversion->field;
    if (value.kind != VALUE_NUMBER) {
        reject_number(conversion, "a number", value);
    }
    if (!in_range(field->range, value.number)) {
        reject_number(conversion, range_words(field->range).text, value);
    }
    if (kind_table[field->kind].whole && value.number != floor(value.number)) {
        reject_number(conversion, "a whole number", value);
    }
    if (fabs(value.number) > LIMIT_MAGNITUDE) {
        reject_number(conversion, phrase("within the limit of %g", LIMIT_MAGNITUDE).text, value);
    }
    return value.number;
}

static void read_numbers(const Conversion *conversion, Value value, double *numbers)
{
    const KindInfo *kind = &kind_table[conversion->field->kind];
    bool is_spread = value.kind == VALUE_NUMBER && kind->spreads;
    if (!is_spread && (value.kind != VALUE_LIST || value.count != kind->width)) {
        reject(conversion, value);
    }
    for (uint32_t i = 0; i < kind->width; i++) {
        numbers[i] = checked_number(conversion, is_spread ? value : value.items[i]);
    }
}

static const double *convert_vector(const Conversion *conversion, Value value)
{
    Evaluator *evaluator = conversion->evaluator;
    Kind kind = conversion->field->kind;
    double *v = keep(evaluator, conversion->span, kind_table[kind].width * sizeof *v);
    read_numbers(conversion, value, v);
    if (kind == KIND_DIRECTION && v[0] == 0 && v[1] == 0 && v[2] == 0) {
        fail_at(evaluator, conversion->span, "'%s' is a direction, so it cannot be zero",
                property_name(conversion->property));
    }
    if (kind == KIND_MATRIX && (v[12] != 0 || v[13] != 0 || v[14] != 0 || v[15] != 1)) {
        fail_at(
            evaluator, conversion->span,
            "'%s' must end in 0, 0, 0, 1: it goes row by row, with the translation at 3, 7 and 11",
            property_name(conversion->property));
    }
    return v;
}

static void require(const Conversion *conversion, Value value, bool holds)
{
    if (!holds) {
        reject(conversion, value);
    }
}

static const double *convert_vectors(Conversion *conversion, Value list)
{
    require(conversion, list, list.kind == VALUE_LIST && list.count > 0);
    size_t width = kind_table[conversion->field->kind].width;
    double *numbers =
        keep(conversion->evaluator, conversion->span, list.count * width * sizeof *numbers);
    for (conversion->item = 0; conversion->item < list.count; conversion->item++) {
        read_numbers(conversion, list.items[conversion->item], numbers + conversion->item * width);
    }
    return numbers;
}

static Setting convert_colors(Conversion *conversion, Value value)
{
    bool is_many = value.kind == VALUE_LIST && value.count > 0 &&
                   (value.count != 3 || value.items[0].kind == VALUE_LIST);
    return (Setting){.holds = HOLDS_OTHER,
                     .count = is_many ? value.count : 1,
                     .numbers = is_many ? convert_vectors(conversion, value)
                                        : convert_vector(conversion, value)};
}

static uint32_t checked_index(const Conversion *conversion, Value value)
{
    if (value.kind != VALUE_NUMBER || value.number < 0 || value.number > UINT32_MAX ||
        value.number != floor(value.number)) {
        reject_number(conversion, "an index: 0, 1, 2 and so on", value);
    }
    return (uint32_t)value.number;
}

static const uint32_t *convert_faces(Conversion *conversion, Value list)
{
    require(conversion, list, list.kind == VALUE_LIST && list.count > 0);
    size_t total = (size_t)list.count + 1;
    for (conversion->item = 0; conversion->item < list.count; conversion->item++) {
        Value face = list.items[conversion->item];
        require(conversion, face, face.kind == VALUE_LIST && face.count >= 3);
        total += face.count;
    }
    uint32_t *starts = keep(conversion->evaluator, conversion->span, total * sizeof *starts);
    uint32_t *next = starts + list.count + 1;
    for (uint32_t i = 0; i < list.count; i++) {
        conversion->item = i;
        starts[i + 1] = starts[i] + list.items[i].count;
        for (uint32_t corner = 0; corner < list.items[i].count; corner++) {
            *next++ = checked_index(conversion, list.items[i].items[corner]);
        }
    }
    return starts;
}

static uint32_t convert_choice(const Conversion *conversion, Value value)
{
    require(conversion, value, value.kind == VALUE_STRING);
    const char *const *choices = conversion->field->choices;
    Suggestion suggestion = {.written =
                                 value_text(conversion->evaluator, conversion->span, value).text};
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(choices[i], suggestion.written) == 0) {
            return i;
        }
    }
    for (uint32_t i = 0; choices[i]; i++) {
        suggestion_consider(&suggestion, choices[i]);
    }
    fail_at(conversion->evaluator, conversion->span, "'%s' must be %s, not \"%s\"%s",
            property_name(conversion->property), field_words(conversion->field).text,
            suggestion.written, did_you_mean(&suggestion).text);
}

static uint32_t convert_choices(Conversion *conversion, Value list)
{
    require(conversion, list, list.kind == VALUE_LIST);
    uint32_t bits = 0;
    for (conversion->item = 0; conversion->item < list.count; conversion->item++) {
        bits |= 1u << convert_choice(conversion, list.items[conversion->item]);
    }
    return bits;
}

static bool is_accepted_node(const Field *field, Value value)
{
    return value.kind == VALUE_NODE && (node_class(value.node) & field->classes);
}

static const NamedNode *convert_named_nodes(Conversion *conversion, Value list)
{
    require(conversion, list, list.kind == VALUE_LIST);
    NamedNode *pairs = keep(conversion->evaluator, conversion->span, list.count * sizeof *pairs);
    for (uint32_t i = 0; i < list.count; i++) {
        Value pair = list.items[i];
        conversion->item = i;
        require(conversion, pair,
                pair.kind == VALUE_LIST && pair.count == 2 && pair.items[0].kind == VALUE_STRING &&
                    is_accepted_node(conversion->field, pair.items[1]));
        pairs[i].name = keep_text(conversion->evaluator, conversion->span, pair.items[0]);
        pairs[i].node = pair.items[1].node;
    }
    return pairs;
}

static Setting convert_string(const Conversion *conversion, Value value)
{
    bool is_file = conversion->field->kind == KIND_FILE;
    require(conversion, value, value.kind == VALUE_STRING && (value.count > 0 || !is_file));
    return (Setting){
        .holds = HOLDS_OTHER,
        .count = string_source(conversion->evaluator, conversion->span, value),
        .text = keep_text(conversion->evaluator, conversion->span, value),
    };
}

static Setting convert_by_kind(Conversion *conversion, Value value)
{
    switch (conversion->field->kind) {
    case KIND_NUMBER:
    case KIND_INTEGER:
        require(conversion, value, value.kind == VALUE_NUMBER);
        return (Setting){.holds = HOLDS_NUMBER, .number = checked_number(conversion, value)};
    case KIND_BOOL:
        require(conversion, value, value.kind == VALUE_BOOL);
        return (Setting){.holds = HOLDS_NUMBER, .number = value.truth};
    case KIND_CHOICE:
        return (Setting){.holds = HOLDS_NUMBER, .number = convert_choice(conversion, value)};
    case KIND_CHOICE_LIST:
        return (Setting){.holds = HOLDS_NUMBER, .number = convert_choices(conversion, value)};
    case KIND_STRING:
    case KIND_FILE:
        return convert_string(conversion, value);
    case KIND_NODE:
        reject(conversion, value);
    case KIND_VECTOR_LIST:
    case KIND_VECTOR2_LIST:
        return (Setting){.holds = HOLDS_OTHER,
                         .count = value.count,
                         .numbers = convert_vectors(conversion, value)};
    case KIND_COLOR_LIST:
        return convert_colors(conversion, value);
    case KIND_FACE_LIST:
        return (Setting){
            .holds = HOLDS_OTHER, .count = value.count, .faces = convert_faces(conversion, value)};
    case KIND_NAMED_NODES:
        return (Setting){.holds = HOLDS_OTHER,
                         .count = value.count,
                         .named_nodes = convert_named_nodes(conversion, value)};
    default:
        return (Setting){.holds = HOLDS_NUMBERS, .numbers = convert_vector(conversion, value)};
    }
}

Setting convert_value(Evaluator *evaluator, Property property, const Field *field, Span span,
                      Value value)
{
    Conversion conversion = {evaluator, property, field, span, WHOLE_VALUE};
    bool is_node = is_accepted_node(field, value) && field->kind != KIND_NAMED_NODES;
    Setting setting = is_node ? (Setting){.holds = HOLDS_NODE, .node = value.node}
                              : convert_by_kind(&conversion, value);
    setting.property = (uint16_t)property;
    setting.span = span;
    return setting;
}
