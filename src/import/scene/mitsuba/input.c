#include "src/import/scene/mitsuba/input.h"

#include <math.h>

static Value value_of(const Input *input)
{
    if (input->texture) {
        return node_value(input->texture);
    }
    return input_is_grey(*input)
               ? number_value(input->rgb[0])
               : (Value){.kind = VALUE_FLOAT64_ARRAY, .count = 3, .numbers = input->rgb};
}

static double fold(Operation operation, double a, double b)
{
    switch (operation) {
    case OPERATION_ADD:
        return a + b;
    case OPERATION_SUBTRACT:
        return a - b;
    case OPERATION_MULTIPLY:
        return a * b;
    case OPERATION_DIVIDE:
        return b != 0 ? a / b : 0;
    case OPERATION_MIN:
        return fmin(a, b);
    case OPERATION_MAX:
        return fmax(a, b);
    default:
        return pow(fmax(a, 0), b);
    }
}

static bool changes_nothing(Operation operation, Input b)
{
    bool is_sum = operation == OPERATION_ADD || operation == OPERATION_SUBTRACT;
    bool is_product = operation == OPERATION_MULTIPLY || operation == OPERATION_DIVIDE ||
                      operation == OPERATION_POW;
    return is_sum ? input_equals(b, 0) : is_product && input_equals(b, 1);
}

Input input_apply(Importer *importer, Operation operation, Input a, Input b)
{
    Input result = {.span = a.span.start ? a.span : b.span};
    if (changes_nothing(operation, b)) {
        return a;
    }
    if (a.texture || b.texture) {
        const Value operands[] = {value_of(&a), value_of(&b)};
        result.texture = importer_apply(importer, operation, operands, result.span);
        return result;
    }
    for (int c = 0; c < 3; c++) {
        result.rgb[c] = fold(operation, a.rgb[c], b.rgb[c]);
    }
    return result;
}

Input input_with(Importer *importer, Operation operation, Input a, double b)
{
    return input_apply(importer, operation, a, constant_input(b));
}

Input input_lerp(Importer *importer, Input a, Input b, Input t)
{
    if (input_equals(t, 0)) {
        return a;
    }
    Input change = input_apply(importer, OPERATION_SUBTRACT, b, a);
    return input_apply(importer, OPERATION_ADD,
                       input_apply(importer, OPERATION_MULTIPLY, change, t), a);
}

Input input_luminance(Importer *importer, Input color)
{
    const Input weights = {.rgb = {0.212671, 0.715160, 0.072169}};
    if (color.texture) {
        return input_apply(importer, OPERATION_DOT, color, weights);
    }
    if (!input_is_grey(color)) {
        Input terms = input_apply(importer, OPERATION_MULTIPLY, color, weights);
        color.rgb[0] = color.rgb[1] = color.rgb[2] = terms.rgb[0] + terms.rgb[1] + terms.rgb[2];
    }
    return color;
}

void draft_input(Draft draft, Property property, Input input)
{
    draft = draft_at(draft, input.span);
    if (input.texture) {
        draft_node(draft, property, input.texture);
    } else if (input_is_grey(input)) {
        draft_number(draft, property, input.rgb[0]);
    } else {
        draft_vector(draft, property, input.rgb);
    }
}

void draft_input_unless(Draft draft, Property property, Input input, double fallback)
{
    if (!input_equals(input, fallback)) {
        draft_input(draft, property, input);
    }
}
