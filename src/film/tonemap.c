#include "src/film/tonemap.h"

#include <math.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/film/channels.h"
#include "src/film/tonemaps/tonemaps.h"

static void (*const TONEMAPS[TONEMAP_COUNT])(double color[3]) = {
    [TONEMAP_NEUTRAL] = tonemap_neutral,
    [TONEMAP_AGX] = tonemap_agx,
    [TONEMAP_ACES] = tonemap_aces,
};

static uint8_t srgb_byte(double linear)
{
    double clipped = fmin(fmax(linear, 0), 1);
    double encoded = clipped <= 0.0031308 ? 12.92 * clipped : 1.055 * pow(clipped, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * encoded);
}

int display_channel_count(const Film *film)
{
    return film->settings.transparent ? 4 : 3;
}

typedef struct {
    const Film *film;
    uint8_t *bytes;
} DisplayImage;

static void develop_row(void *argument, size_t y)
{
    const DisplayImage *image = argument;
    const Film *film = image->film;
    size_t width = film_window(&film->settings).width;
    int components = display_channel_count(film);
    uint8_t *bytes = image->bytes + y * width * components;
    float *planes = allocate(components * width, sizeof *planes);
    for (int i = 0; i < components; i++) {
        Channel channel = film_channel(&film->settings, CHANNEL_R + i);
        channel.is_half = false; /* the exposure may bring any value into range */
        film_develop_row(film, &channel, (uint32_t)y, planes + i * width);
    }
    double gain = exp2((double)film->settings.exposure);
    for (size_t x = 0; x < width; x++, bytes += components) {
        double alpha = components == 4 ? (double)planes[CHANNEL_A * width + x] : 1;
        double scale = alpha > 0 ? gain / alpha : 0;
        double color[3];
        for (int i = 0; i < 3; i++) {
            color[i] = scale * (double)planes[i * width + x];
        }
        if (film->settings.tonemap != TONEMAP_NONE) {
            TONEMAPS[film->settings.tonemap](color);
        }
        for (int i = 0; i < 3; i++) {
            bytes[i] = srgb_byte(color[i]);
        }
        if (components == 4) {
            bytes[CHANNEL_A] = (uint8_t)lround(255 * fmin(fmax(alpha, 0), 1));
        }
    }
    release(planes);
}

uint8_t *develop_for_display(const Film *film)
{
    Window window = film_window(&film->settings);
    size_t pixel_count = (size_t)window.width * window.height;
    DisplayImage image = {film, allocate(pixel_count, (size_t)display_channel_count(film))};
    parallel_for(window.height, develop_row, &image);
    return image.bytes;
}
