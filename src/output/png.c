#include "src/output/png.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "src/film/channels.h"

/* Khronos PBR Neutral. It takes away the 4% that a dielectric's coat reflects, keeps colours as
 * they are up to a knee, and above it rolls the brightest component off towards white. */
static void tonemap_neutral(double color[3])
{
    const double coat = 0.04;
    const double knee = 0.8 - coat;
    const double whitening = 0.15;

    double least = fmin(color[0], fmin(color[1], color[2]));
    double toe = least < 2 * coat ? least - least * least / (4 * coat) : coat;
    for (int i = 0; i < 3; i++) {
        color[i] -= toe;
    }
    double peak = fmax(color[0], fmax(color[1], color[2]));
    if (peak <= knee) {
        return;
    }
    double new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    double hue_kept = 1 / (whitening * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++) {
        color[i] = new_peak * (hue_kept * color[i] / peak + 1 - hue_kept);
    }
}

static uint8_t srgb_byte(double linear)
{
    double clipped = fmin(fmax(linear, 0), 1);
    double encoded = clipped <= 0.0031308 ? 12.92 * clipped : 1.055 * pow(clipped, 1 / 2.4) - 0.055;
    return (uint8_t)lround(255 * encoded);
}

static void develop_row(const Film *film, uint32_t y, uint8_t *bytes)
{
    size_t width = film->settings.width;
    float *planes = allocate(3 * width, sizeof *planes);
    for (int i = 0; i < 3; i++) {
        Channel channel = film_channel(&film->settings, CHANNEL_R + i);
        channel.is_half = false; /* the exposure may bring any value into range */
        film_develop_row(film, &channel, y, planes + i * width);
    }
    double gain = exp2((double)film->settings.exposure);
    for (size_t x = 0; x < width; x++) {
        double color[3];
        for (int i = 0; i < 3; i++) {
            color[i] = gain * (double)planes[i * width + x];
        }
        if (film->settings.tonemap == TONEMAP_NEUTRAL) {
            tonemap_neutral(color);
        }
        for (int i = 0; i < 3; i++) {
            bytes[3 * x + i] = srgb_byte(color[i]);
        }
    }
    free(planes);
}

static void write_bytes(void *file, void *bytes, int size)
{
    staged_file_write(file, bytes, size);
}

const char *encode_png(StagedFile *file, const Image *image)
{
    int width = (int)image->film->settings.width;
    int height = (int)image->film->settings.height;
    size_t stride = 3 * (size_t)width;
    uint8_t *bytes = allocate(height, stride);

#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        develop_row(image->film, y, bytes + y * stride);
    }
    bool encoded = stbi_write_png_to_func(write_bytes, file, width, height, 3, bytes, (int)stride);
    free(bytes);
    return encoded ? NULL : "out of memory";
}
