#include "src/film/tonemap.h"

#include <math.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/film/channels.h"
#include "src/film/tonemaps/color.h"
#include "src/film/tonemaps/tonemaps.h"

static void (*const TONEMAPS[TONEMAP_COUNT])(double color[3]) = {
    [TONEMAP_NEUTRAL] = tonemap_neutral,
    [TONEMAP_AGX] = tonemap_agx,
    [TONEMAP_ACES] = tonemap_aces,
};

/* A thread takes a band of rows at a time, and develops the row above it a second time. */
enum { BAND_ROWS = 24 };

/* At its steepest, sRGB rises by 12.92 x 255 levels over [0, 1]. So among this many buckets of
 * equal width none holds two thresholds, and a table rounds just as the formula would. */
enum { SRGB_BUCKETS = 4096 };

typedef struct {
    double thresholds[256];                 /* the linear value at which each level ends */
    uint8_t first_levels[SRGB_BUCKETS + 1]; /* at the start of each bucket */
} SrgbTable;

typedef struct {
    const Film *film;
    size_t width;
    int components;
    Channel channels[4];
    double gain;
    SrgbTable srgb;
    TakeDisplayRow *take;
    void *user;
} Display;

static void fill_srgb_table(SrgbTable *table)
{
    for (int level = 0; level < 256; level++) {
        double encoded = (level + 0.5) / 255;
        table->thresholds[level] =
            encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
    }
    uint8_t level = 0;
    for (int i = 0; i <= SRGB_BUCKETS; i++) {
        level += (double)i / SRGB_BUCKETS >= table->thresholds[level];
        table->first_levels[i] = level;
    }
}

static inline uint8_t srgb_byte(const SrgbTable *table, double linear)
{
    double clipped = clamp_double(linear, 0, 1);
    uint8_t level = table->first_levels[(int)(clipped * SRGB_BUCKETS)];
    return (uint8_t)(level + (clipped >= table->thresholds[level]));
}

int display_channel_count(const Film *film)
{
    return film->settings.transparent ? 4 : 3;
}

/* The pixel's components are a row's width apart. */
static void encode_pixel(const Display *display, const float *pixel, uint8_t *bytes)
{
    size_t width = display->width;
    double scale = display->gain;
    if (display->components == 4) {
        double alpha = (double)pixel[CHANNEL_A * width];
        scale = alpha > 0 ? scale / alpha : 0;
        bytes[CHANNEL_A] = (uint8_t)nearbyint(255 * clamp_double(alpha, 0, 1));
    }
    double color[3];
    for (int i = 0; i < 3; i++) {
        color[i] = scale * (double)pixel[i * width];
    }
    Tonemap tonemap = display->film->settings.tonemap;
    if (tonemap != TONEMAP_NONE) {
        TONEMAPS[tonemap](color);
    }
    for (int i = 0; i < 3; i++) {
        bytes[i] = srgb_byte(&display->srgb, color[i]);
    }
}

static bool repeats_its_neighbor(const Display *display, const float *pixel)
{
    bool is_same = true;
    for (int i = 0; is_same && i < display->components; i++) {
        const float *value = pixel + i * display->width;
        is_same = value[0] == value[-1];
    }
    return is_same;
}

/* Much of a dataset's picture is a flat background, which is tone-mapped once for each run. */
static void develop_row(const Display *display, size_t y, float *planes, uint8_t *bytes)
{
    int components = display->components;
    for (int i = 0; i < components; i++) {
        film_develop_row(display->film, &display->channels[i], (uint32_t)y,
                         planes + i * display->width);
    }
    for (size_t x = 0; x < display->width; x++, bytes += components) {
        if (x > 0 && repeats_its_neighbor(display, planes + x)) {
            memcpy(bytes, bytes - components, 3);
            bytes[components - 1] = bytes[-1];
        } else {
            encode_pixel(display, planes + x, bytes);
        }
    }
}

static void develop_band(void *argument, size_t band)
{
    const Display *display = argument;
    size_t height = film_window(&display->film->settings).height;
    size_t row_size = display->components * display->width;
    float *planes = allocate(row_size, sizeof *planes);
    uint8_t *two_rows = allocate(2, row_size);
    size_t first = band * BAND_ROWS;
    for (size_t y = first > 0 ? first - 1 : 0; y < first + BAND_ROWS && y < height; y++) {
        uint8_t *row = two_rows + y % 2 * row_size;
        develop_row(display, y, planes, row);
        if (y >= first) {
            display->take(display->user, y, row, two_rows + (y + 1) % 2 * row_size);
        }
    }
    release(planes);
    release(two_rows);
}

void develop_for_display(const Film *film, TakeDisplayRow *take, void *user)
{
    Window window = film_window(&film->settings);
    Display display = {.film = film,
                       .width = window.width,
                       .components = display_channel_count(film),
                       .gain = exp2((double)film->settings.exposure),
                       .take = take,
                       .user = user};
    for (int i = 0; i < display.components; i++) {
        display.channels[i] = film_channel(&film->settings, CHANNEL_R + i);
        display.channels[i].is_half = false; /* the exposure may bring any value into range */
    }
    fill_srgb_table(&display.srgb);
    parallel_for((window.height + BAND_ROWS - 1) / BAND_ROWS, develop_band, &display);
}
