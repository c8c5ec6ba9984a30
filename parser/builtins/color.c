/* Built-in functions that give linear Rec. 709 colours. */
#include <string.h>

#include "kernels/math/color.h"
#include "parser/builtins/builtins.h"
#include "src/base/colorimetry.h"

enum { COOLEST = 500, HOTTEST = 1000000, STEPS_FOR_BLACKBODY = 800 };

static int hex_digit(char c)
{
    const char *digits = "0123456789abcdef0123456789ABCDEF";
    const char *found = strchr(digits, c);
    return found ? (int)(found - digits) % 16 : -1;
}

static Value srgb(const BuiltinCall *call)
{
    const char *wanted = "a string such as \"#ff8800\" or \"#f80\"";
    Value code = call->arguments[0];
    if (code.kind != VALUE_STRING || (code.count != 4 && code.count != 7) || code.text[0] != '#') {
        reject_argument(call, 0, wanted);
    }
    size_t digits = code.count / 3;
    double color[3];
    for (size_t i = 0; i < 3; i++) {
        int high = hex_digit(code.text[1 + i * digits]);
        int low = hex_digit(code.text[(i + 1) * digits]);
        if (high < 0 || low < 0) {
            reject_argument(call, 0, wanted);
        }
        color[i] = srgb_to_linear_double((16 * high + low) / 255.0);
    }
    return vector_value(call->evaluator, call->ast->span, color, 3);
}

static Value blackbody(const BuiltinCall *call)
{
    double kelvin = number_argument(call, 0);
    if (kelvin < COOLEST || kelvin > HOTTEST) {
        reject_argument(call, 0, phrase("from %d to %d kelvin", COOLEST, HOTTEST).text);
    }
    spend_steps(call->evaluator, call->ast->span, STEPS_FOR_BLACKBODY);
    double color[3];
    planck_color(kelvin, color);
    return vector_value(call->evaluator, call->ast->span, color, 3);
}

const Builtin color_builtins[] = {
    {"srgb", "\"#rrggbb\"", 1, 1, srgb, NULL},
    {"blackbody", "kelvin", 1, 1, blackbody, NULL},
    {0},
};
