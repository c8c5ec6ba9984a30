#include "src/import/image/tiff/tiff_samples.h"

#include <math.h>
#include <string.h>
#include <tiff.h>

bool tiff_samples_are_readable(const TiffSamples *samples)
{
    uint32_t bits = samples->bits;
    if (samples->format == SAMPLEFORMAT_IEEEFP) {
        return (bits == 16 || bits == 32 || bits == 64) && !samples->palette[0];
    }
    bool is_integer = samples->format == SAMPLEFORMAT_UINT || samples->format == SAMPLEFORMAT_INT ||
                      samples->format == SAMPLEFORMAT_VOID;
    return is_integer && bits >= 1 && bits <= (samples->palette[0] ? 16 : 32);
}

TexelFormat tiff_texel_format(const TiffSamples *samples)
{
    if (samples->format == SAMPLEFORMAT_IEEEFP) {
        return TEXELS_FLOAT;
    }
    return samples->bits <= 8 ? TEXELS_U8 : TEXELS_U16;
}

/* Whole bytes are in the machine's order by now, and any other size starts at its high bit. */
static uint32_t integer_at(const uint8_t *row, size_t index, uint32_t bits)
{
    uint32_t value = 0;
    if (bits == 8) {
        return row[index];
    }
    if (bits == 16) {
        uint16_t half = 0;
        memcpy(&half, row + 2 * index, sizeof half);
        return half;
    }
    if (bits == 24 || bits == 32) {
        memcpy(&value, row + bits / 8 * index, bits / 8);
        return value;
    }
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
}

static float half_to_float(uint32_t half)
{
    int exponent = (int)(half >> 10 & 31);
    uint32_t fraction = half & 1023;
    float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf((float)fraction, -24)
                                 : ldexpf((float)(1024 + fraction), exponent - 25);
    return half >> 15 ? -size : size;
}

static float float_at(const uint8_t *row, size_t index, uint32_t bits)
{
    if (bits == 16) {
        return half_to_float(integer_at(row, index, bits));
    }
    if (bits == 32) {
        float value = 0;
        memcpy(&value, row + 4 * index, sizeof value);
        return value;
    }
    double value = 0;
    memcpy(&value, row + 8 * index, sizeof value);
    return (float)value;
}

/* Integers run from 0 to 1, and negative ones are 0. */
static float sample_at(const TiffSamples *samples, const uint8_t *row, size_t index)
{
    if (samples->format == SAMPLEFORMAT_IEEEFP) {
        return float_at(row, index, samples->bits);
    }
    uint32_t value = integer_at(row, index, samples->bits);
    uint32_t most = (uint32_t)((UINT64_C(1) << samples->bits) - 1);
    most >>= samples->format == SAMPLEFORMAT_INT && samples->bits > 1;
    return value > most ? 0 : (float)value / (float)most;
}

/* Without a profile for the inks, each is taken to absorb just its own primary. */
static float color_of(const TiffSamples *samples, const float *values, size_t channel)
{
    if (samples->color_count == 4) {
        return (1 - values[channel]) * (1 - values[3]);
    }
    if (samples->color_count == 3) {
        return values[channel];
    }
    return samples->photometric == PHOTOMETRIC_MINISWHITE ? 1 - values[0] : values[0];
}

static void convert_pixel(const TiffSamples *samples, const uint8_t *const *rows, bool is_planar,
                          size_t x, float rgba[4])
{
    float values[5] = {0};
    size_t first = is_planar ? x : x * samples->count;
    for (size_t i = 0; i < samples->color_count + samples->has_alpha; i++) {
        values[i] = sample_at(samples, rows[is_planar ? i : 0], is_planar ? first : first + i);
    }
    for (size_t i = 0; i < 3; i++) {
        const uint16_t *palette = samples->palette[i];
        rgba[i] = palette ? (float)palette[integer_at(rows[0], first, samples->bits)] /
                                (float)samples->palette_most
                          : color_of(samples, values, i);
    }
    rgba[3] = samples->has_alpha ? values[samples->color_count] : 1;
}

/* Nearly every TIFF is one of these, whose samples need only be moved. */
static bool is_plain_rgb(const TiffSamples *samples, bool is_planar)
{
    return !is_planar && samples->photometric == PHOTOMETRIC_RGB &&
           samples->format == SAMPLEFORMAT_UINT && (samples->bits == 8 || samples->bits == 16);
}

__attribute__((always_inline)) static inline void copy_pixels(const TiffSamples *samples,
                                                              uint8_t *texels, const uint8_t *row,
                                                              size_t width, size_t size)
{
    for (size_t x = 0; x < width; x++) {
        const uint8_t *pixel = row + x * samples->count * size;
        memcpy(texels + 4 * x * size, pixel, 3 * size);
        memcpy(texels + (4 * x + 3) * size,
               samples->has_alpha ? pixel + 3 * size : (const uint8_t[]){255, 255}, size);
    }
}

void tiff_convert_row(const TiffSamples *samples, const uint8_t *const *rows, bool is_planar,
                      Texels *texels, size_t first, size_t width)
{
    if (is_plain_rgb(samples, is_planar)) {
        uint8_t *out = (uint8_t *)texels->rgba + first * texel_size(texels->format);
        if (samples->bits == 8) {
            copy_pixels(samples, out, rows[0], width, 1);
        } else {
            copy_pixels(samples, out, rows[0], width, 2);
        }
        return;
    }
    for (size_t x = 0; x < width; x++) {
        float rgba[4];
        convert_pixel(samples, rows, is_planar, x, rgba);
        for (size_t i = 0; i < 4; i++) {
            set_texel_value(texels, 4 * (first + x) + i, rgba[i]);
        }
    }
}
