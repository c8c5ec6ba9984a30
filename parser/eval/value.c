#include "parser/eval/value.h"

#include <string.h>

#include "parser/eval/evaluator.h"

/* Formatting a number takes as long as this many steps, and longer if its exponent is large. */
enum { STEPS_TO_FORMAT = 40 };

static void *new_scratch(Evaluator *evaluator, Span span, size_t size)
{
    stop_unless(evaluator, builder_spend_memory(&evaluator->builder, span, size));
    return scratch_allocate(&evaluator->scratch, size);
}

Value *new_items(Evaluator *evaluator, Span span, double count)
{
    stop_unless(evaluator, builder_check_list_length(&evaluator->builder, span, count));
    return new_scratch(evaluator, span, (size_t)count * sizeof(Value));
}

static void check_text_length(Evaluator *evaluator, Span span, size_t length)
{
    stop_unless(evaluator, builder_check_text_length(&evaluator->builder, span, length));
}

char *new_text(Evaluator *evaluator, Span span, size_t length)
{
    check_text_length(evaluator, span, length);
    return new_scratch(evaluator, span, length);
}

Value vector_value(Evaluator *evaluator, Span span, const double *numbers, size_t count)
{
    Value *items = new_items(evaluator, span, (double)count);
    for (size_t i = 0; i < count; i++) {
        items[i] = finite_number(evaluator, span, numbers[i]);
    }
    return list_value(items, count);
}

Value keep_value(Evaluator *evaluator, Span span, Value value)
{
    if (value.kind == VALUE_STRING) {
        value.text = builder_copy_string(&evaluator->builder, span, value);
        stop_unless(evaluator, value.text);
    } else if (value.kind == VALUE_LIST) {
        Value *items = builder_allocate(&evaluator->builder, span, value.count * sizeof *items);
        stop_unless(evaluator, items);
        descend(evaluator, span);
        for (uint32_t i = 0; i < value.count; i++) {
            items[i] = keep_value(evaluator, span, value.items[i]);
        }
        ascend(evaluator);
        value.items = items;
    } else if (value.kind == VALUE_FUNCTION) {
        fail_at(evaluator, span, "a param cannot hold a function");
    }
    return value;
}

static bool lists_equal(Evaluator *evaluator, Span span, Value a, Value b)
{
    bool equal = true;
    descend(evaluator, span);
    for (uint32_t i = 0; equal && i < a.count; i++) {
        spend_steps(evaluator, span, 1);
        equal = values_equal(evaluator, span, a.items[i], b.items[i]);
    }
    ascend(evaluator);
    return equal;
}

bool values_equal(Evaluator *evaluator, Span span, Value a, Value b)
{
    if (a.kind != b.kind || a.count != b.count) {
        return false;
    }
    switch (a.kind) {
    case VALUE_NUMBER:
        return a.number == b.number;
    case VALUE_BOOL:
        return a.truth == b.truth;
    case VALUE_STRING:
        spend_steps(evaluator, span, a.count / sizeof(Value));
        return memcmp(a.text, b.text, a.count) == 0;
    case VALUE_LIST:
        return lists_equal(evaluator, span, a, b);
    case VALUE_NODE:
        return a.node == b.node;
    default:
        return a.callee == b.callee;
    }
}

static void write_bytes(Evaluator *evaluator, Span span, const char *bytes, size_t length)
{
    check_text_length(evaluator, span, evaluator->text.count + length);
    spend_steps(evaluator, span, 1 + length / sizeof(Value));
    array_reserve(&evaluator->text, length + 1);
    memcpy(array_extend(&evaluator->text, length), bytes, length);
    evaluator->text.items[evaluator->text.count] = '\0';
}

static void write_word(Evaluator *evaluator, Span span, const char *word)
{
    write_bytes(evaluator, span, word, strlen(word));
}

static void write_number(Evaluator *evaluator, Span span, double number, int width)
{
    char digits[WIDEST_PADDING + 1];
    int exponent = 0;
    frexp(number, &exponent);
    spend_steps(evaluator, span, STEPS_TO_FORMAT + abs(exponent) / 8);
    snprintf(digits, sizeof digits, "%0*.15g", width, number);
    write_word(evaluator, span, digits);
}

static void write_value(Evaluator *evaluator, Span span, Value value);

static void write_list(Evaluator *evaluator, Span span, Value list)
{
    descend(evaluator, span);
    write_word(evaluator, span, "[");
    for (uint32_t i = 0; i < list.count; i++) {
        const char *quote = list.items[i].kind == VALUE_STRING ? "\"" : "";
        write_word(evaluator, span, i > 0 ? ", " : "");
        write_word(evaluator, span, quote);
        write_value(evaluator, span, list.items[i]);
        write_word(evaluator, span, quote);
    }
    write_word(evaluator, span, "]");
    ascend(evaluator);
}

static void write_value(Evaluator *evaluator, Span span, Value value)
{
    switch (value.kind) {
    case VALUE_NUMBER:
        write_number(evaluator, span, value.number, 0);
        break;
    case VALUE_BOOL:
        write_word(evaluator, span, value.truth ? "true" : "false");
        break;
    case VALUE_STRING:
        write_bytes(evaluator, span, value.text, value.count);
        break;
    case VALUE_LIST:
        write_list(evaluator, span, value);
        break;
    case VALUE_NODE:
        write_word(evaluator, span, node_type_name(node_type(value.node)));
        write_word(evaluator, span, " { ... }");
        break;
    default:
        write_word(evaluator, span, "fn");
    }
}

static Value written_text(const Evaluator *evaluator, uint32_t origin)
{
    return (Value){
        .kind = VALUE_STRING,
        .origin = origin,
        .count = (uint32_t)evaluator->text.count,
        .text = evaluator->text.items,
    };
}

Value value_text(Evaluator *evaluator, Span span, Value value)
{
    evaluator->text.count = 0;
    write_value(evaluator, span, value);
    return written_text(evaluator, value.origin);
}

Value padded_number_text(Evaluator *evaluator, Span span, double number, int width)
{
    evaluator->text.count = 0;
    write_number(evaluator, span, number, width);
    return written_text(evaluator, 0);
}
