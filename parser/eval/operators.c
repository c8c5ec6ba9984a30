/* Arithmetic, comparison, and the broadcasting of scalars over lists. */
#include <string.h>

#include "parser/eval/evaluator.h"

static double add(const double *x)
{
    return x[0] + x[1];
}

static double subtract(const double *x)
{
    return x[0] - x[1];
}

static double multiply(const double *x)
{
    return x[0] * x[1];
}

static double divide(const double *x)
{
    return x[0] / x[1];
}

/* The result has the divisor's sign, so that i % n cycles on through negative i. */
static double modulo(const double *x)
{
    double rest = fmod(x[0], x[1]);
    if (rest == 0) {
        return 0;
    }
    return (rest < 0) != (x[1] < 0) ? rest + x[1] : rest;
}

/* fmod works out its quotient one bit at a time. */
static int modulo_steps(const double *x)
{
    return fabs(x[0]) > fabs(x[1]) && x[1] != 0 ? (ilogb(x[0]) - ilogb(x[1])) / 4 : 0;
}

static double minus(const double *x)
{
    return -x[0];
}

static double plus(const double *x)
{
    return x[0];
}

static const Formula arithmetic[] = {
    [AST_ADD] = {"+", add, 2, NULL},
    [AST_SUBTRACT] = {"-", subtract, 2, NULL},
    [AST_MULTIPLY] = {"*", multiply, 2, NULL},
    [AST_DIVIDE] = {"/", divide, 2, NULL},
    [AST_MODULO] = {"%", modulo, 2, modulo_steps},
    [AST_NEGATE] = {"-", minus, 1, NULL},
    [AST_PLUS] = {"+", plus, 1, NULL},
};

__attribute__((noinline)) static _Noreturn void
fail_not_finite(Evaluator *evaluator, Span span, const Formula *formula, const double *operands)
{
    if ((formula->apply == divide || formula->apply == modulo) && operands[1] == 0) {
        fail_at(evaluator, span, "division by zero");
    }
    Phrase list = {0};
    for (size_t i = 0; i < formula->operand_count; i++) {
        phrase_append(&list, "%s%.15g", i > 0 ? " and " : "", operands[i]);
    }
    fail_at(evaluator, span, "'%s' of %s is not a finite number", formula->name, list.text);
}

__attribute__((noinline)) static _Noreturn void fail_operand(Evaluator *evaluator, Span span,
                                                             const Formula *formula, Value operand)
{
    bool is_join = formula->apply == add && operand.kind == VALUE_STRING;
    fail_at(evaluator, span, "'%s' works on numbers, textures and lists of them, not on %s%s",
            formula->name, value_words(operand).text,
            is_join ? "; to join text, use str() on the other side" : "");
}

static Value apply_to_numbers(Evaluator *evaluator, Span span, const Formula *formula,
                              const Value *operands)
{
    double numbers[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < formula->operand_count; i++) {
        numbers[i] = operands[i].number;
    }
    if (formula->extra_steps) {
        spend_steps(evaluator, span, formula->extra_steps(numbers));
    }
    double result = formula->apply(numbers);
    if (!isfinite(result)) {
        fail_not_finite(evaluator, span, formula, numbers);
    }
    return number_value(result);
}

Value apply_to_lists(Evaluator *evaluator, Span span, const Formula *formula, const Value *operands,
                     uint32_t count)
{
    Value *items = new_items(evaluator, span, count);
    spend_steps(evaluator, span, count);
    descend(evaluator, span);
    for (uint32_t item = 0; item < count; item++) {
        Value parts[MAX_OPERANDS];
        for (size_t i = 0; i < formula->operand_count; i++) {
            parts[i] = operands[i].kind == VALUE_LIST ? operands[i].items[item] : operands[i];
        }
        items[item] = apply_by_component(evaluator, span, formula, parts);
    }
    ascend(evaluator);
    return list_value(items, count);
}

Value apply_by_component(Evaluator *evaluator, Span span, const Formula *formula,
                         const Value *operands)
{
    const Value *list = NULL;
    bool has_textures = false;
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (operands[i].kind == VALUE_NUMBER) {
            continue;
        }
        if (operands[i].kind != VALUE_LIST && is_texture(operands[i])) {
            has_textures = true;
            continue;
        }
        if (operands[i].kind != VALUE_LIST) {
            fail_operand(evaluator, span, formula, operands[i]);
        }
        if (list && list->count != operands[i].count) {
            fail_at(evaluator, span,
                    "'%s' needs lists of one length, but these have %u and %u items", formula->name,
                    list->count, operands[i].count);
        }
        list = &operands[i];
    }
    if (has_textures) {
        return apply_with_textures(evaluator, span, formula, operands);
    }
    return list ? apply_to_lists(evaluator, span, formula, operands, list->count)
                : apply_to_numbers(evaluator, span, formula, operands);
}

Value apply_sign(Evaluator *evaluator, const Ast *operation, Value operand)
{
    return apply_by_component(evaluator, operation->span, &arithmetic[operation->kind], &operand);
}

static Value join(Evaluator *evaluator, Span span, Value left, Value right)
{
    char *text = new_text(evaluator, span, (size_t)left.count + right.count);
    memcpy(text, left.text, left.count);
    memcpy(text + left.count, right.text, right.count);
    return (Value){
        .kind = VALUE_STRING,
        .origin = left.origin ? left.origin : right.origin,
        .count = left.count + right.count,
        .text = text,
    };
}

__attribute__((noinline)) static _Noreturn void fail_comparison(Evaluator *evaluator, Span span,
                                                                Value side)
{
    if (!is_texture(side)) {
        fail_kind(evaluator, span, "each side of a comparison", "a number", side);
    }
    report_error(evaluator, span,
                 "a texture cannot be compared, since it differs from place to place");
    hint_at(diagnostics_of(evaluator), span,
            "for a step from 0 to 1, write ramp { of = ...; low = 0.5; high = 0.5 }");
    stop(evaluator);
}

static bool compare(Evaluator *evaluator, const Ast *operation, Value left, Value right)
{
    if (left.kind != VALUE_NUMBER || right.kind != VALUE_NUMBER) {
        bool left_is_wrong = left.kind != VALUE_NUMBER;
        fail_comparison(evaluator, ast_part(operation, left_is_wrong ? 0 : 1)->span,
                        left_is_wrong ? left : right);
    }
    switch (operation->kind) {
    case AST_LESS:
        return left.number < right.number;
    case AST_LESS_EQUAL:
        return left.number <= right.number;
    case AST_GREATER:
        return left.number > right.number;
    default:
        return left.number >= right.number;
    }
}

Value apply_operator(Evaluator *evaluator, const Ast *operation, Value left, Value right)
{
    Span span = operation->span;
    switch (operation->kind) {
    case AST_EQUAL:
        return bool_value(values_equal(evaluator, span, left, right));
    case AST_NOT_EQUAL:
        return bool_value(!values_equal(evaluator, span, left, right));
    case AST_LESS:
    case AST_LESS_EQUAL:
    case AST_GREATER:
    case AST_GREATER_EQUAL:
        return bool_value(compare(evaluator, operation, left, right));
    default:
        if (operation->kind == AST_ADD && left.kind == VALUE_STRING && right.kind == VALUE_STRING) {
            return join(evaluator, span, left, right);
        }
        return apply_by_component(evaluator, span, &arithmetic[operation->kind],
                                  (Value[]){left, right});
    }
}
