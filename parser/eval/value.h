/* Making, comparing and printing what expressions give. Values are immutable, their numbers are
 * always finite, and their lists are always VALUE_LIST. */
#pragma once

#include "parser/syntax/ast.h"
#include "src/description/builder/value.h"

typedef struct Evaluator Evaluator;

/* The `callee` of a VALUE_BUILTIN. That of a VALUE_FUNCTION is the Ast of its definition. */
typedef struct Builtin Builtin;

/* Each function that takes a span fails there if it runs into a limit. */

/* Room in scratch memory, to be filled by the caller. */
Value *new_items(Evaluator *evaluator, Span span, double count);
char *new_text(Evaluator *evaluator, Span span, size_t length);

Value vector_value(Evaluator *evaluator, Span span, const double *numbers, size_t count);

/* A copy that lasts as long as the nodes. A string's is terminated. */
Value keep_value(Evaluator *evaluator, Span span, Value value);

bool values_equal(Evaluator *evaluator, Span span, Value a, Value b);

/* The value as `str` gives it, terminated. It lasts until the next call. */
Value value_text(Evaluator *evaluator, Span span, Value value);

enum { WIDEST_PADDING = 100 };

/* Likewise, with zeros in front to fill the width. */
Value padded_number_text(Evaluator *evaluator, Span span, double number, int width);
