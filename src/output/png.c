#include "src/output/png.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "src/base/memory.h"
#include "src/film/channels.h"

/* Compiled here with our allocator, since the shared library aborts when memory runs out. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) reallocate(NULL, size, 1)
#define STBIW_REALLOC(bytes, size) reallocate(bytes, size, 1)
#define STBIW_FREE(bytes) release(bytes)
#include <stb_image_write.h>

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

static int bytes_in_a_pixel(const Film *film)
{
    return film->settings.transparent ? 4 : 3;
}

static void develop_row(const Film *film, uint32_t y, uint8_t *bytes)
{
    size_t width = film_window(&film->settings).width;
    int components = bytes_in_a_pixel(film);
    float *planes = allocate(components * width, sizeof *planes);
    for (int i = 0; i < components; i++) {
        Channel channel = film_channel(&film->settings, CHANNEL_R + i);
        channel.is_half = false; /* the exposure may bring any value into range */
        film_develop_row(film, &channel, y, planes + i * width);
    }
    double gain = exp2((double)film->settings.exposure);
    for (size_t x = 0; x < width; x++, bytes += components) {
        double alpha = components == 4 ? (double)planes[CHANNEL_A * width + x] : 1;
        double scale = alpha > 0 ? gain / alpha : 0;
        double color[3];
        for (int i = 0; i < 3; i++) {
            color[i] = scale * (double)planes[i * width + x];
        }
        if (film->settings.tonemap == TONEMAP_NEUTRAL) {
            tonemap_neutral(color);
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

/* The stamp is a text chunk, right after the signature and the header chunk. */
enum { STAMP_OFFSET = 33, LONGEST_STAMP = 400 };
static const char STAMP_START[] = "tEXtrender";
#define STAMP_FORMAT "samples=%u converged=%d "

static void write_big_endian(StagedFile *file, uint32_t number)
{
    uint32_t bytes = htobe32(number);
    staged_file_write(file, &bytes, sizeof bytes);
}

static void write_stamp(StagedFile *file, const Image *image)
{
    char chunk[LONGEST_STAMP];
    FingerprintText fingerprint = fingerprint_format(&image->fingerprint);
    uint32_t size =
        (uint32_t)snprintf(chunk, sizeof chunk, "%s%c" STAMP_FORMAT "%s", STAMP_START, '\0',
                           image->film->samples, image->has_converged, fingerprint.text);
    write_big_endian(file, size - 4); /* the type does not count */
    staged_file_write(file, chunk, size);
    write_big_endian(file, (uint32_t)crc32(0, (const uint8_t *)chunk, size));
}

typedef struct {
    StagedFile *file;
    const Image *image;
} Destination;

/* stb hands over the whole file at once. */
static void write_stamped(void *argument, void *bytes, int size)
{
    const Destination *destination = argument;
    staged_file_write(destination->file, bytes, STAMP_OFFSET);
    write_stamp(destination->file, destination->image);
    staged_file_write(destination->file, (uint8_t *)bytes + STAMP_OFFSET, size - STAMP_OFFSET);
}

const char *encode_png(StagedFile *file, const Image *image)
{
    Window window = film_window(&image->film->settings);
    int components = bytes_in_a_pixel(image->film);
    size_t stride = components * (size_t)window.width;
    uint8_t *bytes = allocate(window.height, stride);

#pragma omp parallel for
    for (uint32_t y = 0; y < window.height; y++) {
        develop_row(image->film, y, bytes + y * stride);
    }
    bool encoded =
        stbi_write_png_to_func(write_stamped, &(Destination){file, image}, (int)window.width,
                               (int)window.height, components, bytes, (int)stride);
    release(bytes);
    return encoded ? NULL : "out of memory";
}

static bool read_at(FILE *file, long offset, int origin, void *bytes, size_t size)
{
    return fseek(file, offset, origin) == 0 && fread(bytes, size, 1, file) == 1;
}

static bool read_stamp(FILE *file, ImageStamp *stamp)
{
    char end[8];
    uint32_t length = 0;
    char chunk[LONGEST_STAMP] = "";
    if (!read_at(file, -(long)sizeof end, SEEK_END, end, sizeof end) ||
        memcmp(end, "IEND", 4) != 0 ||
        !read_at(file, STAMP_OFFSET, SEEK_SET, &length, sizeof length) ||
        be32toh(length) >= sizeof chunk - 4 ||
        !read_at(file, 0, SEEK_CUR, chunk, be32toh(length) + 4) ||
        strcmp(chunk, STAMP_START) != 0) {
        return false;
    }
    const char *text = chunk + sizeof STAMP_START;
    int has_converged = 0;
    int used = 0;
    sscanf(text, STAMP_FORMAT "%n", &stamp->samples, &has_converged, &used);
    stamp->has_converged = has_converged;
    return used > 0 && fingerprint_parse(&stamp->fingerprint, text + used);
}

bool read_png_stamp(const char *path, ImageStamp *stamp)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    bool is_ours = read_stamp(file, stamp);
    fclose(file);
    return is_ours;
}
