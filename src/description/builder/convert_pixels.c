#include "src/description/builder/convert_pixels.h"

#include <math.h>

static bool check_shape(Builder *builder, Span span, const Pixels *pixels)
{
    if (pixels->channels < 1 || pixels->channels > PIXELS_MAX_CHANNELS) {
        return builder_fail(builder, span, "a pixel must have 1 to %d channels, not %zu",
                            PIXELS_MAX_CHANNELS, pixels->channels);
    }
    if (pixels->width < 1 || pixels->width > PIXELS_MAX_SIDE || pixels->height < 1 ||
        pixels->height > PIXELS_MAX_SIDE) {
        return builder_fail(builder, span,
                            "the image is %zu by %zu pixels; the limit is 1 to %d a side",
                            pixels->width, pixels->height, PIXELS_MAX_SIDE);
    }
    return true;
}

static Value first_item(Value list)
{
    return next_item(&(ListIterator){.list = list});
}

/* The first pixel of the first row sets the shape that the rest must have. */
static Pixels shape_of_rows(Value rows)
{
    Value row = first_item(rows);
    size_t width = is_any_list(row) ? row.count : 1;
    Value pixel = is_any_list(row) && width > 0 ? first_item(row) : number_value(0);
    return (Pixels){PIXELS_FLOAT, rows.count, width,
                    .channels = is_any_list(pixel) ? pixel.count : 1};
}

static bool read_pixel(Value pixel, size_t channels, float *values)
{
    if ((is_any_list(pixel) ? pixel.count : 1) != channels) {
        return false;
    }
    ListIterator items = {.list = pixel};
    for (size_t i = 0; i < channels; i++) {
        Value item = is_any_list(pixel) ? next_item(&items) : pixel;
        if (item.kind != VALUE_NUMBER) {
            return false;
        }
        values[i] = (float)item.number;
    }
    return true;
}

static bool read_rows(Builder *builder, Span span, Value list, const Pixels *shape, float *values)
{
    ListIterator rows = {.list = list};
    for (size_t y = 0; y < shape->height; y++) {
        ListIterator row = {.list = next_item(&rows)};
        if (!is_any_list(row.list) || row.list.count != shape->width) {
            return builder_fail(builder, span, "pixels[%zu] must be a list of %zu pixel%s, not %s",
                                y, shape->width, plural(shape->width), value_words(row.list).text);
        }
        for (size_t x = 0; x < shape->width; x++, values += shape->channels) {
            if (!read_pixel(next_item(&row), shape->channels, values)) {
                return builder_fail(builder, span, "pixels[%zu][%zu] must be %zu number%s", y, x,
                                    shape->channels, plural(shape->channels));
            }
        }
    }
    return true;
}

static bool check_floats(Builder *builder, Span span, Pixels *pixels)
{
    const float *values = pixels->values;
    size_t count = pixels_value_count(pixels);
    for (size_t i = 0; i < count; i++) {
        pixels->has_negative |= values[i] < 0;
        if (!(fabsf(values[i]) <= (float)LIMIT_MAGNITUDE)) {
            size_t pixel = i / pixels->channels;
            return builder_fail(
                builder, span, "pixels[%zu][%zu] must be finite and within %g, but has %g",
                pixel / pixels->width, pixel % pixels->width, LIMIT_MAGNITUDE, (double)values[i]);
        }
    }
    return true;
}

static uint64_t hash_pixels(const Pixels *pixels)
{
    uint64_t shape[] = {pixels->type, pixels->height, pixels->width, pixels->channels};
    size_t size = pixels_size(pixels);
    size_t block_size = size / HASH_BLOCK_COUNT / sizeof(uint64_t) * sizeof(uint64_t);
    size_t in_blocks = HASH_BLOCK_COUNT * block_size;
    uint64_t hash = hash_blocks(hash_bytes(0, shape, sizeof shape), pixels->values, block_size);
    return hash_bytes(hash, (const char *)pixels->values + in_blocks, size - in_blocks);
}

bool convert_pixels(Builder *builder, Value value, Setting *setting)
{
    Span span = setting->span;
    Pixels given = value.kind == VALUE_PIXELS ? *value.pixels : shape_of_rows(value);
    if (!check_shape(builder, span, &given)) {
        return false;
    }
    Pixels *pixels = builder_allocate(builder, span, sizeof *pixels + pixels_size(&given));
    if (!pixels) {
        return false;
    }
    void *values = pixels + 1;
    *pixels = given;
    pixels->values = values;
    if (value.kind == VALUE_PIXELS) {
        memcpy(values, given.values, pixels_size(pixels));
    } else if (!read_rows(builder, span, value, pixels, values)) {
        return false;
    }
    pixels->hash = hash_pixels(pixels);
    setting->pixels = pixels;
    return pixels->type != PIXELS_FLOAT || check_floats(builder, span, pixels);
}
