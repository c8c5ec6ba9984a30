/* Built-in functions that give linear Rec. 709 colours. */
#include <string.h>

#include "kernels/math/color.h"
#include "parser/builtins/builtins.h"

enum { COOLEST = 500, HOTTEST = 1000000, STEPS_FOR_BLACKBODY = 800 };
enum { FIRST_NANOMETRE = 380, LAST_NANOMETRE = 780, NANOMETRE_STEP = 5 };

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

static double lobe(double nanometres, double peak, double width_below, double width_above)
{
    double t = (nanometres - peak) / (nanometres < peak ? width_below : width_above);
    return exp(-0.5 * t * t);
}

/* The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley in "Simple Analytic Approximations
 * to the CIE XYZ Color Matching Functions". */
static void add_light(double xyz[3], double nm, double power)
{
    xyz[0] += power * (1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) -
                       0.065 * lobe(nm, 501.1, 20.4, 26.2));
    xyz[1] += power * (0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1));
    xyz[2] += power * (1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8));
}

/* Planck's law, up to a constant factor. */
static double planck(double nanometres, double kelvin)
{
    const double second_radiation_constant = 1.438777e7; /* nm K */
    return pow(nanometres, -5) / expm1(second_radiation_constant / (nanometres * kelvin));
}

static Value blackbody(const BuiltinCall *call)
{
    double kelvin = number_argument(call, 0);
    if (kelvin < COOLEST || kelvin > HOTTEST) {
        reject_argument(call, 0, phrase("from %d to %d kelvin", COOLEST, HOTTEST).text);
    }
    spend_steps(call->evaluator, call->ast->span, STEPS_FOR_BLACKBODY);
    double xyz[3] = {0};
    for (int nm = FIRST_NANOMETRE; nm <= LAST_NANOMETRE; nm += NANOMETRE_STEP) {
        add_light(xyz, nm, planck(nm, kelvin));
    }
    /* Low temperatures lie outside the Rec. 709 gamut, so negative components are clamped. */
    double r = fmax(0, 3.2409699 * xyz[0] - 1.5373832 * xyz[1] - 0.4986108 * xyz[2]);
    double g = fmax(0, -0.9692436 * xyz[0] + 1.8759675 * xyz[1] + 0.0415551 * xyz[2]);
    double b = fmax(0, 0.0556301 * xyz[0] - 0.2039770 * xyz[1] + 1.0569715 * xyz[2]);
    double luminance = 0.2126 * r + 0.7152 * g + 0.0722 * b;
    double color[] = {r / luminance, g / luminance, b / luminance};
    return vector_value(call->evaluator, call->ast->span, color, 3);
}

const Builtin color_builtins[] = {
    {"srgb", "\"#rrggbb\"", 1, 1, srgb, NULL},
    {"blackbody", "kelvin", 1, 1, blackbody, NULL},
    {0},
};
