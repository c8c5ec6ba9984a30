/* Every channel of an EXR in the scratch folder, and comparisons of two such files. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>

#include "src/base/arena.h"
#include "src/base/memory.h"
#include "src/output/exr/input.h"
#include "tests/support/scratch.h"

/* It lasts as long as the test. */
typedef struct {
    exr_context_t file;
    exr_attr_box2i_t window;
    const exr_attr_chlist_t *channels;
    float *values; /* each row has each channel in turn */
} Layers;

static Arena layer_values;

static inline float *layer_row(const Layers *layers, int channel, int y)
{
    size_t width = layers->window.max.x - layers->window.min.x + 1;
    size_t row = (size_t)(y - layers->window.min.y) * layers->channels->num_channels + channel;
    return layers->values + row * width;
}

static inline Layers read_layers(const char *name)
{
    Layers layers = {.file = exr_input_open(scratch_path(name))};
    cr_assert_not_null(layers.file, "cannot read %s", name);
    exr_get_data_window(layers.file, 0, &layers.window);
    exr_get_channels(layers.file, 0, &layers.channels);
    size_t row_bytes = (layers.window.max.x - layers.window.min.x + 1) * sizeof(float);
    size_t rows = layers.window.max.y - layers.window.min.y + 1;
    layers.values = arena_allocate(&layer_values, row_bytes * rows * layers.channels->num_channels);
    exr_chunk_info_t chunk;
    for (int y = layers.window.min.y; y <= layers.window.max.y; y += chunk.height) {
        float *planes = exr_input_read_chunk(layers.file, y, &chunk);
        cr_assert_not_null(planes, "%s is damaged", name);
        for (int i = 0; i < layers.channels->num_channels * chunk.height; i++) {
            memcpy(layer_row(&layers, i / chunk.height, y + i % chunk.height),
                   planes + (size_t)i * chunk.width, row_bytes);
        }
        release(planes);
    }
    return layers;
}

/* -1 if there is none. */
static inline int find_layer(const Layers *layers, const char *name)
{
    for (int i = 0; i < layers->channels->num_channels; i++) {
        if (strcmp(layers->channels->entries[i].name.str, name) == 0) {
            return i;
        }
    }
    return -1;
}

/* `x` and `y` are in the display window. */
static inline float layer_at(const Layers *layers, const char *name, int x, int y)
{
    int channel = find_layer(layers, name);
    cr_assert_geq(channel, 0, "there is no channel %s", name);
    return layer_row(layers, channel, y)[x - layers->window.min.x];
}

/* Over the window of `part`: the largest difference, over the largest value of `whole`. */
static inline float layer_difference(const Layers *part, const char *name, const Layers *whole,
                                     const char *whole_name)
{
    int channel = find_layer(part, name);
    int whole_channel = find_layer(whole, whole_name);
    cr_assert(channel >= 0 && whole_channel >= 0, "%s or %s is missing", name, whole_name);
    float difference = 0;
    float largest = 0;
    for (int y = part->window.min.y; y <= part->window.max.y; y++) {
        for (int x = part->window.min.x; x <= part->window.max.x; x++) {
            float found = layer_row(part, channel, y)[x - part->window.min.x];
            float expected = layer_row(whole, whole_channel, y)[x - whole->window.min.x];
            difference = fmaxf(difference, isfinite(found) ? fabsf(found - expected) : INFINITY);
            largest = fmaxf(largest, fabsf(expected));
        }
    }
    return difference > 0 ? difference / largest : 0;
}

/* They have the same channels, of the same types, and agree wherever the first has pixels. */
static inline void expect_same_layers(const char *name, const char *whole_name, float tolerance)
{
    Layers part = read_layers(name);
    Layers whole = read_layers(whole_name);
    cr_assert_eq(part.channels->num_channels, whole.channels->num_channels);
    for (int i = 0; i < part.channels->num_channels; i++) {
        const char *channel = part.channels->entries[i].name.str;
        cr_expect_eq(part.channels->entries[i].pixel_type, whole.channels->entries[i].pixel_type);
        /* A matte's ids, in r and b, are names and not amounts. */
        bool is_id = strchr("rb", channel[strlen(channel) - 1]);
        float difference = layer_difference(&part, channel, &whole, channel);
        cr_expect_leq(difference, is_id ? 0 : tolerance, "%s differs by %g", channel,
                      (double)difference);
    }
}
