/* Values that may be textures, and arithmetic on them. Constants are folded, so a formula is
 * written once, and makes `math` nodes only where a texture goes in. */
#pragma once

#include "src/import/scene/pbrt/parameters.h"

typedef struct {
    const Node *node; /* NULL for a constant */
    double rgb[3];
} Operand;

#define PBRT_LUMINANCE ((const double[]){0.2126, 0.7152, 0.0722})

static inline Operand grey(double value)
{
    return (Operand){.rgb = {value, value, value}};
}

static inline Operand triple(const double rgb[3])
{
    return (Operand){.rgb = {rgb[0], rgb[1], rgb[2]}};
}

static inline Operand textured(const Node *node)
{
    return (Operand){.node = node};
}

static inline bool is_grey(Operand a)
{
    return !a.node && a.rgb[0] == a.rgb[1] && a.rgb[0] == a.rgb[2];
}

static inline bool is_exactly(Operand a, double value)
{
    return is_grey(a) && a.rgb[0] == value;
}

/* Nodes get the place of `at`. */
Operand pbrt_apply(const Parameters *at, Operation operation, const Operand *operands);
#define APPLY(at, operation, ...) pbrt_apply(at, OPERATION_##operation, (Operand[3]){__VA_ARGS__})

Operand pbrt_mean(const Parameters *at, Operand color);
Operand pbrt_max_component(const Parameters *at, Operand color);

void pbrt_set(Draft draft, Property property, Operand value);
