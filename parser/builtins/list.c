/* Built-in functions of lists. */
#include <string.h>

#include "parser/builtins/builtins.h"

static Value len(const BuiltinCall *call)
{
    Value value = call->arguments[0];
    if (value.kind == VALUE_LIST) {
        return number_value(value.count);
    }
    if (value.kind != VALUE_STRING) {
        reject_argument(call, 0, "a list or a string");
    }
    spend_steps(call->evaluator, call->ast->span, value.count / 4);
    uint32_t characters = 0;
    for (uint32_t i = 0; i < value.count; i++) {
        characters += !is_utf8_continuation(value.text[i]);
    }
    return number_value(characters);
}

/* An item that is no list stays as it is. */
static Value splice(const BuiltinCall *call, const Value *parts, uint32_t part_count)
{
    spend_steps(call->evaluator, call->ast->span, part_count);
    double total = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        total += parts[i].kind == VALUE_LIST ? parts[i].count : 1;
    }
    Value *items = new_items(call->evaluator, call->ast->span, total);
    size_t count = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        Value part = parts[i].kind == VALUE_LIST ? parts[i] : list_value(&parts[i], 1);
        memcpy(items + count, part.items, part.count * sizeof *items);
        count += part.count;
    }
    return list_value(items, count);
}

static Value concat(const BuiltinCall *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        list_argument(call, i);
    }
    return splice(call, call->arguments, call->count);
}

static Value flatten(const BuiltinCall *call)
{
    Value lists = list_argument(call, 0);
    return splice(call, lists.items, lists.count);
}

static Value range(const BuiltinCall *call)
{
    double start = call->count > 1 ? number_argument(call, 0) : 0;
    double end = number_argument(call, call->count > 1 ? 1 : 0);
    double step = call->count > 2 ? number_argument(call, 2) : 1;
    if (step == 0) {
        reject_argument(call, 2, "a step other than 0");
    }
    /* 2.1 / 0.7 rounds to just over 3, so a tolerance keeps the range's end excluded. */
    double steps = (end - start) / step;
    double count = fmax(0, steps < LIMIT_ITEMS ? ceil(steps * (1 - 1e-12)) : ceil(steps));
    Value *items = new_items(call->evaluator, call->ast->span, count);
    for (size_t i = 0; i < (size_t)count; i++) {
        items[i] = number_value(start + (double)i * step);
    }
    return list_value(items, (size_t)count);
}

/* Between equal items it gives exactly their value, so that what is held still does not tremble. */
static double between(const double *x)
{
    return x[0] + x[2] * (x[1] - x[0]);
}

static Value interpolate(const BuiltinCall *call)
{
    Value list = list_argument(call, 0);
    if (list.count == 0) {
        reject_argument(call, 0, "a list of at least one item");
    }
    double place = fmin(fmax(number_argument(call, 1), 0), list.count - 1);
    uint32_t before = (uint32_t)place;
    Value operands[] = {list.items[before], list.items[(uint32_t)ceil(place)],
                        number_value(place - before)};
    for (int i = 0; i < 2; i++) {
        Value item = operands[i];
        if (item.kind != VALUE_NUMBER && item.kind != VALUE_LIST && !is_texture(item)) {
            reject_argument(call, 0, "a list of numbers, lists or textures");
        }
    }
    /* Textures are blended by the operation that has the formula's name. */
    Formula formula = {"lerp", between, COUNT_OF(operands), NULL};
    return apply_by_component(call->evaluator, call->ast->span, &formula, operands);
}

const Builtin list_builtins[] = {
    {"len", "list", 1, 1, len, NULL},
    {"concat", "list, ...", 1, ANY_NUMBER, concat, NULL},
    {"flatten", "lists", 1, 1, flatten, NULL},
    {"range", "end) or range(start, end, step", 1, 3, range, NULL},
    {"interpolate", "list, t", 2, 2, interpolate, NULL},
    {0},
};
