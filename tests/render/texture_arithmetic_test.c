/* Random expressions must give on textures what they give on numbers. */
#include <criterion/criterion.h>
#include <math.h>

#include "kernels/sampling/hash.h"
#include "src/base/memory.h"
#include "src/base/text.h"
#include "tests/support/picture.h"

enum { EXPRESSIONS = 300, INPUTS = 4, STEPS = 10 };

/* In a form, @ is any earlier value, and $ one that is a single number. No form is undefined for
 * any operands, and none has a jump at a round number, where floats and doubles could disagree. */
static const struct {
    const char *text;
    enum { BY_COMPONENT, SCALAR, VECTOR } gives;
} FORMS[] = {
    {"@ + @", BY_COMPONENT},
    {"@ - @", BY_COMPONENT},
    {"@ * @", BY_COMPONENT},
    {"@ / (0.5 + abs(@))", BY_COMPONENT},
    {"(@ + 0.0137) % -0.713", BY_COMPONENT},
    {"-@ + +@", BY_COMPONENT},
    {"lerp(@, @, @)", BY_COMPONENT},
    {"clamp(@, @, @)", BY_COMPONENT},
    {"min(@, @, 0.4)", BY_COMPONENT},
    {"max([@, @, @])", BY_COMPONENT},
    {"pow(0.5 + abs(@), cos(@))", BY_COMPONENT},
    {"pow(@, 2)", BY_COMPONENT},
    {"sqrt(0.1 + abs(@))", BY_COMPONENT},
    {"exp(sin(@)) + log(0.2 + abs(@))", BY_COMPONENT},
    {"floor(@ + 0.0137) - ceil(@ + 0.0137) + round(@ + 0.0137)", BY_COMPONENT},
    {"tan(sin(@)) + atan(@)", BY_COMPONENT},
    {"asin(0.9 * sin(@)) - acos(0.9 * cos(@))", BY_COMPONENT},
    {"atan2(0.3 + abs(@), @)", BY_COMPONENT},
    {"radians(40 * @) + degrees(@ / 50)", BY_COMPONENT},
    {"@.x - @.y", SCALAR},
    {"@.z", SCALAR},
    {"(@ * [1, 2, 3])[1]", SCALAR},
    {"dot(@, @)", SCALAR},
    {"length(@)", SCALAR},
    {"length([$, $] - $) + dot([$, 1], [0.5, $])", SCALAR},
    {"normalize([$, 1 + abs($)]).y", SCALAR},
    {"min(@ * [1, -1, 0.5])", SCALAR},
    {"[$, $, 0.25]", VECTOR},
    {"@ * [0.5, -1, 2]", VECTOR},
    {"cross(@, @)", VECTOR},
    {"normalize(abs(@) + [0.1, 0.2, 0.3])", VECTOR},
    {"([[1, 2, 3], 2, [$, 0, 1]] * @).z", VECTOR},
};

typedef struct {
    Text text;
    uint32_t state;
    bool is_scalar[INPUTS + STEPS];
} Writer;

static uint32_t draw(Writer *writer, uint32_t count)
{
    writer->state = hash_with(writer->state, 1);
    return writer->state % count;
}

/* Every other operand is among the latest, so that most steps lead to the result. */
static uint32_t draw_operand(Writer *writer, uint32_t step, bool must_be_scalar)
{
    for (;;) {
        uint32_t back = draw(writer, 2) ? 2 : step;
        uint32_t operand = step - 1 - draw(writer, back);
        if (writer->is_scalar[operand] || !must_be_scalar) {
            return operand;
        }
    }
}

/* Clamping keeps the numbers small enough for floats. */
static void write_step(Writer *writer, uint32_t step)
{
    uint32_t form = draw(writer, COUNT_OF(FORMS));
    bool are_scalars = true;
    text_append(&writer->text, "    let v%u = clamp(", step);
    for (const char *c = FORMS[form].text; *c; c++) {
        if (*c == '@' || *c == '$') {
            uint32_t operand = draw_operand(writer, step, *c == '$');
            are_scalars &= writer->is_scalar[operand];
            text_append(&writer->text, "v%u", operand);
        } else {
            text_append(&writer->text, "%c", *c);
        }
    }
    text_append(&writer->text, ", -5, 5)\n");
    writer->is_scalar[step] =
        FORMS[form].gives == SCALAR || (FORMS[form].gives == BY_COMPONENT && are_scalars);
}

/* Each expression lights one column: its top pixel from numbers, and the other from textures. */
static void write_expression(Writer *writer, uint32_t column)
{
    text_append(&writer->text, "for (row in [0, -1]) {\n");
    for (uint32_t i = 0; i < INPUTS; i++) {
        writer->is_scalar[i] = i % 2 == 0;
        text_append(&writer->text, "    let v%u = input(row, %s(%u, %u))\n", i,
                    writer->is_scalar[i] ? "number" : "vector", column, i);
    }
    for (uint32_t step = INPUTS; step < INPUTS + STEPS; step++) {
        write_step(writer, step);
    }
    text_append(&writer->text,
                "    quad { corner = [%d, row, 0]; u = [1, 0, 0]; v = [0, 1, 0]\n"
                "        emission = 11 + v%d + v%d }\n}\n",
                (int)column - EXPRESSIONS / 2, INPUTS + STEPS - 1, INPUTS + STEPS - 2);
}

Test(texture_arithmetic, agrees_with_arithmetic_on_numbers)
{
    Writer writer = {.state = 16};
    text_append(&writer.text,
                "film { size = [%d, 2]; samples = 1; filter = \"box\"; precision = \"float\" }\n"
                "camera { projection = \"orthographic\" }\n"
                "fn number(i, j) = 4 * random(i, j) - 2\n"
                "fn vector(i, j) = [number(i, [j, k]) for k in range(3)]\n"
                "fn input(row, x) = row == 0 ? x : ramp { of = coordinate { }; colors = [x, x] }\n",
                EXPRESSIONS);
    for (uint32_t column = 0; column < EXPRESSIONS; column++) {
        write_expression(&writer, column);
    }
    Picture picture = render_picture(writer.text.items, "");
    for (int column = 0; column < EXPRESSIONS; column++) {
        for (int channel = RED; channel <= BLUE; channel++) {
            float of_numbers = picture_at(&picture, column, 0, channel);
            float of_textures = picture_at(&picture, column, 1, channel);
            cr_assert(of_numbers >= 1 && fabsf(of_textures - of_numbers) < 2e-4f,
                      "expression %d gives %g, not %g", column, (double)of_textures,
                      (double)of_numbers);
        }
    }
    array_free(&writer.text);
}
