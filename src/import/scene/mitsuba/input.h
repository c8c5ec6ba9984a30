/* A colour or a number that may be a texture, and arithmetic that works on either. */
#pragma once

#include "src/import/scene/importer.h"

typedef struct {
    const Node *texture; /* NULL for a constant */
    double rgb[3];       /* a number is three equal ones */
    Span span;           /* zero if the scene does not give it */
} Input;

static inline Input constant_input(double number)
{
    return (Input){.rgb = {number, number, number}};
}

static inline Input color_as_input(const double rgb[3])
{
    return (Input){.rgb = {rgb[0], rgb[1], rgb[2]}};
}

static inline bool input_is_grey(Input input)
{
    return !input.texture && input.rgb[0] == input.rgb[1] && input.rgb[1] == input.rgb[2];
}

static inline bool input_equals(Input input, double number)
{
    return input_is_grey(input) && input.rgb[0] == number;
}

/* +, -, *, /, min, max or pow; and for a texture any other operation of two operands. */
Input input_apply(Importer *importer, Operation operation, Input a, Input b);

/* The same, where `b` is a number. */
Input input_with(Importer *importer, Operation operation, Input a, double b);

Input input_lerp(Importer *importer, Input a, Input b, Input t);
Input input_luminance(Importer *importer, Input color);

void draft_input(Draft draft, Property property, Input input);

/* Leaves the property unset if the input is its default. */
void draft_input_unless(Draft draft, Property property, Input input, double fallback);
