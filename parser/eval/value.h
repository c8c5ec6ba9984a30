/* What an expression gives. A value is two words, passed by copy; what it points to never changes.
 */
#pragma once

#include "parser/syntax/ast.h"
#include "src/diagnostics/phrase.h"

typedef struct Evaluator Evaluator;
typedef struct Builtin Builtin;

typedef enum {
    VALUE_NONE, /* no value: an argument that has not been given */
    VALUE_NUMBER,
    VALUE_BOOL,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_NODE,
    VALUE_FUNCTION,
    VALUE_BUILTIN,
} ValueKind;

typedef struct Value {
    uint32_t kind : 8;
    uint32_t origin : 24; /* a string's leftmost literal: the index of its source plus one, or 0 */
    uint32_t count;       /* of a list's items or a string's bytes; a function's binding */
    union {
        double number; /* always finite */
        bool truth;
        const char *text; /* not terminated */
        const struct Value *items;
        const Node *node;
        const Ast *function;
        const Builtin *builtin;
    };
} Value;

static inline Value number_value(double number)
{
    return (Value){.kind = VALUE_NUMBER, .number = number};
}

static inline Value bool_value(bool truth)
{
    return (Value){.kind = VALUE_BOOL, .truth = truth};
}

static inline Value list_value(const Value *items, size_t count)
{
    return (Value){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
}

/* Each function that takes a span fails there if it runs into a limit. */

/* Room in scratch memory, to be filled by the caller. */
Value *new_items(Evaluator *evaluator, Span span, double count);
char *new_text(Evaluator *evaluator, Span span, size_t length);

Value vector_value(Evaluator *evaluator, Span span, const double *numbers, size_t count);

/* A copy that lasts for the whole evaluation. */
Value keep_value(Evaluator *evaluator, Span span, Value value);

/* The source beside which a file name is looked for: that of its literal, or else of the span. */
uint32_t string_source(const Evaluator *evaluator, Span span, Value string);

bool values_equal(Evaluator *evaluator, Span span, Value a, Value b);

/* The value as `str` gives it, terminated. It lasts until the next call. */
Value value_text(Evaluator *evaluator, Span span, Value value);

enum { WIDEST_PADDING = 100 };

/* Likewise, with zeros in front to fill the width. */
Value padded_number_text(Evaluator *evaluator, Span span, double number, int width);

/* For messages: "the number 3", "a list of 2 items", "a sphere". */
Phrase value_words(Value value);
