/* `random` and `perlin`. Scenes depend on their exact values, which therefore never change. */
#include <string.h>

#include "parser/builtins/builtins.h"

enum { STEPS_FOR_PERLIN = 16 };

/* One round of SplitMix64, with the number's bits mixed in. */
static uint64_t hash_number(uint64_t hash, double number)
{
    double unsigned_zero = number + 0.0;
    uint64_t bits = 0;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    hash = (hash + 0x9E3779B97F4A7C15u) ^ bits;
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9u;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EBu;
    return hash ^ hash >> 31;
}

/* A list counts as its numbers, so that a position can be the seed. */
static Value random_number(const BuiltinCall *call)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const Value *argument = &call->arguments[i];
        Value list = argument->kind == VALUE_LIST ? *argument : list_value(argument, 1);
        spend_steps(call->evaluator, call->ast->span, list.count);
        for (uint32_t j = 0; j < list.count; j++) {
            if (list.items[j].kind != VALUE_NUMBER) {
                reject_argument(call, i, "a number or a list of numbers");
            }
            hash = hash_number(hash, list.items[j].number);
        }
    }
    return number_value((double)(hash >> 11) * 0x1p-53);
}

/* A lattice point's gradient points to the middle of one of a cube's twelve edges. */
static double slope_along(uint64_t hash, const double offset[3])
{
    uint64_t edge = hash % 12;
    double a = offset[(edge / 4 + 1) % 3];
    double b = offset[(edge / 4 + 2) % 3];
    return (edge & 1 ? -a : a) + (edge & 2 ? -b : b);
}

static double fade(double t)
{
    return t * t * t * (t * (6 * t - 15) + 10);
}

/* Perlin, "Improving Noise", with a hash for his table, so that the pattern never repeats. */
static Value perlin(const BuiltinCall *call)
{
    double point[3];
    vector_argument(call, 0, point);
    spend_steps(call->evaluator, call->ast->span, STEPS_FOR_PERLIN);
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint64_t hash = 0;
        double offset[3];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int side = corner >> axis & 1;
            double cell = floor(point[axis]);
            hash = hash_number(hash, cell + side);
            offset[axis] = point[axis] - cell - side;
            weight *= fade(1 - fabs(offset[axis]));
        }
        sum += weight * slope_along(hash, offset);
    }
    return number_value(sum);
}

const Builtin noise_builtins[] = {
    {"random", "seed, ...", 1, ANY_NUMBER, random_number, NULL},
    {"perlin", "point", 1, 1, perlin, NULL},
    {0},
};
