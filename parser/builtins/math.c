/* Built-in functions of numbers, vectors and textures. Each is also a row of OPERATIONS. */
#include "parser/builtins/builtins.h"

#define FORMULA(name, result)                     \
    static double name##_formula(const double *x) \
    {                                             \
        return result;                            \
    }

FORMULA(sin, sin(x[0]))
FORMULA(cos, cos(x[0]))
FORMULA(tan, tan(x[0]))
FORMULA(asin, asin(x[0]))
FORMULA(acos, acos(x[0]))
FORMULA(atan, atan(x[0]))
FORMULA(atan2, atan2(x[0], x[1]))
FORMULA(radians, x[0] / 180 * M_PI)
FORMULA(degrees, x[0] / M_PI * 180)
FORMULA(sqrt, sqrt(x[0]))
FORMULA(pow, pow(x[0], x[1]))
FORMULA(exp, exp(x[0]))
FORMULA(log, log(x[0]))
FORMULA(abs, fabs(x[0]))
FORMULA(floor, floor(x[0]))
/* Adding 0 turns -0, which `str` would show, into 0. */
FORMULA(ceil, ceil(x[0]) + 0.0)
FORMULA(round, round(x[0]) + 0.0)
FORMULA(min, fmin(x[0], x[1]))
FORMULA(max, fmax(x[0], x[1]))
FORMULA(clamp, fmin(fmax(x[0], x[1]), x[2]))
/* This form of lerp is exact at both ends. */
FORMULA(lerp, (1 - x[2]) * x[0] + x[2] * x[1])

/* The sine of a huge angle takes many times as long as that of a small one. */
static int steps_if_huge(const double *x)
{
    return fabs(x[0]) > 1e8 ? 10 : 0;
}

static Value by_component(const BuiltinCall *call)
{
    Formula formula = {call->builtin->name, call->builtin->formula, call->count, steps_if_huge};
    return apply_by_component(call->evaluator, call->ast->span, &formula, call->arguments);
}

/* By halves, so that many textures do not nest deep. A lone item meets itself, to be checked. */
static Value fold_items(const BuiltinCall *call, const Value *items, uint32_t count)
{
    Formula formula = {call->builtin->name, call->builtin->formula, 2, NULL};
    uint32_t half = count / 2;
    Value operands[] = {half > 1 ? fold_items(call, items, half) : items[0],
                        count - half > 1 ? fold_items(call, items + half, count - half)
                                         : items[count - 1]};
    return apply_by_component(call->evaluator, call->ast->span, &formula, operands);
}

/* Folds the arguments, or the items of the only one. */
static Value fold(const BuiltinCall *call)
{
    Value list = call->count > 1 ? list_value(call->arguments, call->count) : call->arguments[0];
    if (is_texture(list)) {
        list = texture_components(call->evaluator, call->ast->span, list, 3);
    }
    if (list.kind != VALUE_LIST || list.count == 0) {
        reject_argument(call, 0, "a list with something in it, as it stands alone");
    }
    spend_steps(call->evaluator, call->ast->span, list.count);
    return fold_items(call, list.items, list.count);
}

static uint32_t width_of(Value vector)
{
    return vector.kind == VALUE_LIST ? vector.count : 3;
}

/* A longer list is no vector, and is not searched. */
static bool has_texture_argument(const BuiltinCall *call)
{
    bool found = false;
    for (uint32_t i = 0; i < call->count; i++) {
        found |= width_of(call->arguments[i]) <= 3 && has_texture(call->arguments[i]);
    }
    return found;
}

/* As vector_argument, but with textures too. `items` is room for three. */
static Value texture_vector_argument(const BuiltinCall *call, uint32_t index, Value *items)
{
    Value value = call->arguments[index];
    bool is_list = value.kind == VALUE_LIST && (value.count == 2 || value.count == 3);
    items[2] = number_value(0);
    for (uint32_t i = 0; i < (is_list ? value.count : 1); i++) {
        items[i] = is_list ? value.items[i] : value;
        if (items[i].kind != VALUE_NUMBER && !is_texture(items[i])) {
            reject_argument(call, index,
                            "a texture, or a vector of two or three numbers or textures");
        }
    }
    return is_list ? list_value(items, 3) : value;
}

static Value of_texture_vectors(const BuiltinCall *call, Operation operation)
{
    Value items[2][3];
    Value operands[2];
    for (uint32_t i = 0; i < call->count; i++) {
        operands[i] = texture_vector_argument(call, i, items[i]);
    }
    return apply_to_textures(call->evaluator, call->ast->span, operation, operands);
}

static Value dot_of_numbers(const BuiltinCall *call)
{
    double a[3];
    double b[3];
    vector_argument(call, 0, a);
    vector_argument(call, 1, b);
    return finite_number(call->evaluator, call->ast->span, a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
}

static Value dot(const BuiltinCall *call)
{
    Value product =
        has_texture_argument(call) ? of_texture_vectors(call, OPERATION_DOT) : dot_of_numbers(call);
    if (width_of(call->arguments[0]) != width_of(call->arguments[1])) {
        reject_argument(call, 1, "a vector as long as the first");
    }
    return product;
}

static Value cross(const BuiltinCall *call)
{
    if (has_texture_argument(call)) {
        return of_texture_vectors(call, OPERATION_CROSS);
    }
    double a[3];
    double b[3];
    vector_argument(call, 0, a);
    vector_argument(call, 1, b);
    double product[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                        a[0] * b[1] - a[1] * b[0]};
    return vector_value(call->evaluator, call->ast->span, product, 3);
}

static double length_of(const double v[3])
{
    return hypot(hypot(v[0], v[1]), v[2]);
}

static Value length(const BuiltinCall *call)
{
    if (has_texture_argument(call)) {
        return of_texture_vectors(call, OPERATION_LENGTH);
    }
    double v[3];
    vector_argument(call, 0, v);
    return finite_number(call->evaluator, call->ast->span, length_of(v));
}

static Value normalize(const BuiltinCall *call)
{
    if (has_texture_argument(call)) {
        Value unit = of_texture_vectors(call, OPERATION_NORMALIZE);
        bool is_pair = width_of(call->arguments[0]) == 2;
        return is_pair ? texture_components(call->evaluator, call->ast->span, unit, 2) : unit;
    }
    double v[3];
    uint32_t count = vector_argument(call, 0, v);
    double size = length_of(v);
    if (size == 0) {
        fail_at(call->evaluator, call->ast->span, "a vector of length 0 cannot be normalized");
    }
    double unit[] = {v[0] / size, v[1] / size, v[2] / size};
    return vector_value(call->evaluator, call->ast->span, unit, count);
}

const Builtin math_builtins[] = {
    {"sin", "radians", 1, 1, by_component, sin_formula},
    {"cos", "radians", 1, 1, by_component, cos_formula},
    {"tan", "radians", 1, 1, by_component, tan_formula},
    {"asin", "x", 1, 1, by_component, asin_formula},
    {"acos", "x", 1, 1, by_component, acos_formula},
    {"atan", "x", 1, 1, by_component, atan_formula},
    {"atan2", "y, x", 2, 2, by_component, atan2_formula},
    {"radians", "degrees", 1, 1, by_component, radians_formula},
    {"degrees", "radians", 1, 1, by_component, degrees_formula},
    {"sqrt", "x", 1, 1, by_component, sqrt_formula},
    {"pow", "base, exponent", 2, 2, by_component, pow_formula},
    {"exp", "x", 1, 1, by_component, exp_formula},
    {"log", "x", 1, 1, by_component, log_formula},
    {"abs", "x", 1, 1, by_component, abs_formula},
    {"floor", "x", 1, 1, by_component, floor_formula},
    {"ceil", "x", 1, 1, by_component, ceil_formula},
    {"round", "x", 1, 1, by_component, round_formula},
    {"min", "a, b, ...", 1, ANY_NUMBER, fold, min_formula},
    {"max", "a, b, ...", 1, ANY_NUMBER, fold, max_formula},
    {"clamp", "x, low, high", 3, 3, by_component, clamp_formula},
    {"lerp", "a, b, t", 3, 3, by_component, lerp_formula},
    {"dot", "a, b", 2, 2, dot, NULL},
    {"cross", "a, b", 2, 2, cross, NULL},
    {"length", "vector", 1, 1, length, NULL},
    {"normalize", "vector", 1, 1, normalize, NULL},
    {0},
};
