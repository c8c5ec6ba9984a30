/* Built-in functions that turn values into text. */
#include <string.h>

#include "parser/builtins/builtins.h"
#include "src/diagnostics/excerpt.h"

/* Printing costs many steps, so a runaway loop meets the step limit before it fills a disk. */
enum { STEPS_TO_PRINT = 500, STEPS_TO_PRINT_A_BYTE = 10 };

static Value padded(const BuiltinCall *call)
{
    double number = number_argument(call, 0);
    double width = number_argument(call, 1);
    if (width < 0 || width > WIDEST_PADDING || width != floor(width)) {
        reject_argument(call, 1, phrase("a width from 0 to %d", WIDEST_PADDING).text);
    }
    return padded_number_text(call->evaluator, call->ast->span, number, (int)width);
}

static Value str(const BuiltinCall *call)
{
    Span span = call->ast->span;
    Value text =
        call->count == 2 ? padded(call) : value_text(call->evaluator, span, call->arguments[0]);
    text.text = memcpy(new_text(call->evaluator, span, text.count), text.text, text.count);
    return text;
}

/* `print` returns an empty list, so as a statement it adds no node. */
static Value print(const BuiltinCall *call)
{
    Evaluator *evaluator = call->evaluator;
    Text *line = &evaluator->printed_line;
    line->count = 0;
    spend_steps(evaluator, call->ast->span, STEPS_TO_PRINT);
    for (uint32_t i = 0; i < call->count; i++) {
        Value text = value_text(evaluator, call->ast->span, call->arguments[i]);
        spend_steps(evaluator, call->ast->span, (uint64_t)text.count * STEPS_TO_PRINT_A_BYTE);
        text_append(line, "%s", i > 0 ? " " : "");
        text_append_printable(line, text.text, text.count);
    }
    text_append(line, "\n");
    if (!evaluator->is_silent) {
        log_text(LOG_PRINT, line->items);
    }
    return list_value(call->arguments, 0);
}

const Builtin text_builtins[] = {
    {"str", "value) or str(number, width", 1, 2, str, NULL},
    {"print", "value, ...", 0, ANY_NUMBER, print, NULL},
    {0},
};
