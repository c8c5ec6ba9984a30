/* What a `math` texture can do. Each operation has the name and the meaning of the scene language's
 * operator or function. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* ROW(ID, name, operands) */
#define OPERATIONS(ROW)        \
    ROW(ADD, "+", 2)           \
    ROW(SUBTRACT, "-", 2)      \
    ROW(MULTIPLY, "*", 2)      \
    ROW(DIVIDE, "/", 2)        \
    ROW(MODULO, "%", 2)        \
    ROW(MIN, "min", 2)         \
    ROW(MAX, "max", 2)         \
    ROW(CLAMP, "clamp", 3)     \
    ROW(LERP, "lerp", 3)       \
    ROW(ABS, "abs", 1)         \
    ROW(FLOOR, "floor", 1)     \
    ROW(CEIL, "ceil", 1)       \
    ROW(ROUND, "round", 1)     \
    ROW(SQRT, "sqrt", 1)       \
    ROW(POW, "pow", 2)         \
    ROW(EXP, "exp", 1)         \
    ROW(LOG, "log", 1)         \
    ROW(SIN, "sin", 1)         \
    ROW(COS, "cos", 1)         \
    ROW(TAN, "tan", 1)         \
    ROW(ASIN, "asin", 1)       \
    ROW(ACOS, "acos", 1)       \
    ROW(ATAN, "atan", 1)       \
    ROW(ATAN2, "atan2", 2)     \
    ROW(RADIANS, "radians", 1) \
    ROW(DEGREES, "degrees", 1) \
    ROW(VECTOR, "vector", 3)   \
    ROW(X, "x", 1)             \
    ROW(Y, "y", 1)             \
    ROW(Z, "z", 1)             \
    ROW(DOT, "dot", 2)         \
    ROW(LENGTH, "length", 1)   \
    ROW(CROSS, "cross", 2)     \
    ROW(NORMALIZE, "normalize", 1)

#define AS_OPERATION_ID(id, name, operands) OPERATION_##id,
typedef enum { OPERATIONS(AS_OPERATION_ID) OPERATION_COUNT } Operation;

static inline uint32_t operand_count(Operation operation)
{
#define AS_OPERAND_COUNT(id, name, operands) operands,
    static const uint8_t counts[] = {OPERATIONS(AS_OPERAND_COUNT)};
    return counts[operation];
}

/* Whether it tells an operand's components apart, and does not just work on each. */
static inline bool reads_whole_vectors(Operation operation)
{
    return operation >= OPERATION_X;
}

/* Whether it gives one number, whatever its operands are. */
static inline bool gives_scalar(Operation operation)
{
    return operation >= OPERATION_X && operation <= OPERATION_LENGTH;
}
