#include "src/import/scene/pbrt/operand.h"

#include <math.h>

#include "src/import/scene/pbrt/translator.h"

/* One component. False for an operation that is not folded. */
static bool fold(Operation operation, const Operand *operands, int i, double *result)
{
    double a = operands[0].rgb[i];
    double b = operands[1].rgb[i];
    switch (operation) {
    case OPERATION_ADD:
        *result = a + b;
        return true;
    case OPERATION_SUBTRACT:
        *result = a - b;
        return true;
    case OPERATION_MULTIPLY:
        *result = a * b;
        return true;
    case OPERATION_DIVIDE:
        *result = a / b;
        return true;
    case OPERATION_MIN:
        *result = fmin(a, b);
        return true;
    case OPERATION_MAX:
        *result = fmax(a, b);
        return true;
    case OPERATION_LERP:
        *result = a + (b - a) * operands[2].rgb[i];
        return true;
    case OPERATION_SQRT:
        *result = sqrt(a);
        return true;
    case OPERATION_EXP:
        *result = exp(a);
        return true;
    case OPERATION_LOG:
        *result = log(a);
        return true;
    case OPERATION_DOT:
        *result = pbrt_dot(operands[0].rgb, operands[1].rgb);
        return true;
    case OPERATION_X:
    case OPERATION_Y:
    case OPERATION_Z:
        *result = operands[0].rgb[operation - OPERATION_X];
        return true;
    default:
        return false;
    }
}

static bool fold_all(Operation operation, const Operand *operands, Operand *result)
{
    if (operands[0].node || operands[1].node || operands[2].node) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (!fold(operation, operands, i, &result->rgb[i])) {
            return false;
        }
        result->rgb[i] = isfinite(result->rgb[i]) ? result->rgb[i] : 0;
    }
    return true;
}

Operand pbrt_apply(const Parameters *at, Operation operation, const Operand *operands)
{
    Operand result = {0};
    if (fold_all(operation, operands, &result)) {
        return result;
    }
    for (int i = 0; i < 2; i++) {
        if ((operation == OPERATION_MULTIPLY && is_exactly(operands[i], 1)) ||
            (operation == OPERATION_ADD && is_exactly(operands[i], 0))) {
            return operands[1 - i];
        }
        if (operation == OPERATION_MULTIPLY && is_exactly(operands[i], 0)) {
            return operands[i];
        }
    }
    Value items[3][3];
    Value values[3];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            items[i][j] = number_value(operands[i].rgb[j]);
        }
        bool is_number = is_grey(operands[i]) && operation != OPERATION_DOT;
        values[i] = operands[i].node ? node_value(operands[i].node)
                    : is_number      ? items[i][0]
                                     : list_value(items[i], 3);
    }
    return textured(importer_apply(at->importer, operation, values, at->span));
}

Operand pbrt_mean(const Parameters *at, Operand color)
{
    return is_grey(color) ? color : APPLY(at, DOT, color, grey(1.0 / 3));
}

Operand pbrt_max_component(const Parameters *at, Operand color)
{
    Operand red = APPLY(at, X, color);
    Operand green = APPLY(at, Y, color);
    Operand blue = APPLY(at, Z, color);
    return APPLY(at, MAX, APPLY(at, MAX, red, green), blue);
}

void pbrt_set(Draft draft, Property property, Operand value)
{
    if (value.node) {
        draft_node(draft, property, value.node);
    } else if (is_grey(value)) {
        draft_number(draft, property, value.rgb[0]);
    } else {
        draft_vector(draft, property, value.rgb);
    }
}
