/* Finds how a file's vertex colours are encoded, and makes them linear. */
#include "src/import/mesh/vertex_colors.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "kernels/math/color.h"
#include "src/base/memory.h"

/* For a value that is neither negative nor large. Unlike roundf, it needs no call. */
static uint32_t nearest_whole(float value)
{
    return (uint32_t)(value + 0.5f); /* NOLINT(bugprone-incorrect-roundings) */
}

static bool are_all_multiples(const float *components, size_t count, float steps, float tolerance)
{
    for (size_t i = 0; i < count; i++) {
        float scaled = components[i] * steps;
        if (scaled > 0 && fabsf(scaled - (float)nearest_whole(scaled)) > tolerance * steps) {
            return false;
        }
    }
    return true;
}

/* MeshLab and most scanners divide their bytes by 255, and print four decimals or more. A person
 * who types 0.2 or 0.8 hits a 255th by chance, and means a linear value. */
static bool are_bytes_as_fractions(const float *components, size_t count)
{
    return are_all_multiples(components, count, 255, 6e-5f) &&
           !are_all_multiples(components, count, 5, 6e-5f);
}

/* A component times `scale` is a code from 0 to `white`. */
static void decode_srgb(float *components, size_t count, float scale, uint32_t white)
{
    float *linear = allocate(white + 1, sizeof *linear);
    for (uint32_t code = 0; code <= white; code++) {
        linear[code] = srgb_to_linear((float)code / (float)white);
    }
    for (size_t i = 0; i < count; i++) {
        if (components[i] > 0) {
            components[i] = linear[nearest_whole(components[i] * scale)];
        }
    }
    release(linear);
}

void vertex_colors_to_linear(float *components, size_t count, bool declared_whole)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = components[i] > largest ? components[i] : largest;
    }
    if (largest <= 1 && !declared_whole) {
        if (are_bytes_as_fractions(components, count)) {
            decode_srgb(components, count, UINT8_MAX, UINT8_MAX);
        }
    } else if (largest <= UINT16_MAX && are_all_multiples(components, count, 1, 0)) {
        decode_srgb(components, count, 1, largest <= UINT8_MAX ? UINT8_MAX : UINT16_MAX);
    }
    for (size_t i = 0; i < count; i++) {
        if (components[i] < 0) {
            components[i] = components[i] == VERTEX_COLOR_UNSET ? 1 : 0;
        }
    }
}
