/* Textures as values. A texture stands for a vector of three numbers, or for one number if its
 * components are sure to be alike, and arithmetic on it gives a `math` node. */
#include "parser/eval/evaluator.h"

Value apply_to_textures(Evaluator *evaluator, Span span, Operation operation, const Value *operands)
{
    const Node *node = builder_apply(&evaluator->builder, operation, operands, span);
    stop_unless(evaluator, node);
    return node_value(node);
}

Value texture_component(Evaluator *evaluator, Span span, Value texture, uint32_t axis)
{
    return texture.node->is_scalar
               ? texture
               : apply_to_textures(evaluator, span, (Operation)(OPERATION_X + axis), &texture);
}

Value texture_components(Evaluator *evaluator, Span span, Value texture, uint32_t count)
{
    Value *items = new_items(evaluator, span, count);
    for (uint32_t axis = 0; axis < count; axis++) {
        items[axis] = texture_component(evaluator, span, texture, axis);
    }
    return list_value(items, count);
}

/* Whether one texture can stand for the list, and lose nothing. */
static bool is_plain_vector(Value list)
{
    bool is_plain = list.count == 3;
    for (uint32_t i = 0; is_plain && i < 3; i++) {
        Value item = list.items[i];
        is_plain = item.kind == VALUE_NUMBER || (is_texture(item) && item.node->is_scalar);
    }
    return is_plain;
}

static Value apply_to_vectors(Evaluator *evaluator, Span span, const Formula *formula,
                              const Value *operands)
{
    Operation operation = find_operation(formula->name);
    if (formula->operand_count == operand_count(operation)) {
        return apply_to_textures(evaluator, span, operation, operands);
    }
    /* A sign has an operator's name, but one operand. */
    Value product[] = {operands[0], number_value(-1)};
    return operation == OPERATION_ADD
               ? operands[0]
               : apply_to_textures(evaluator, span, OPERATION_MULTIPLY, product);
}

/* As on numbers, a scalar goes with every item of a list, and a vector's components each with one.
 */
static Value apply_to_items(Evaluator *evaluator, Span span, const Formula *formula,
                            const Value *operands, uint32_t count)
{
    Value spread[MAX_OPERANDS];
    for (size_t i = 0; i < formula->operand_count; i++) {
        bool is_vector = is_texture(operands[i]) && !operands[i].node->is_scalar;
        if (is_vector && count != 3) {
            fail_at(evaluator, span,
                    "'%s' needs lists of one length, but this texture has 3 components and the "
                    "list has %u item%s; .x takes one component",
                    formula->name, count, plural(count));
        }
        spread[i] = is_vector ? texture_components(evaluator, span, operands[i], 3) : operands[i];
    }
    return apply_to_lists(evaluator, span, formula, spread, count);
}

Value apply_with_textures(Evaluator *evaluator, Span span, const Formula *formula,
                          const Value *operands)
{
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (operands[i].kind == VALUE_LIST && !is_plain_vector(operands[i])) {
            return apply_to_items(evaluator, span, formula, operands, operands[i].count);
        }
    }
    return apply_to_vectors(evaluator, span, formula, operands);
}
