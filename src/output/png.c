#include "src/output/png.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/film/tonemap.h"

/* The stamp is a text chunk, right after the signature and the header chunk. */
enum { STAMP_OFFSET = 33, MAX_STAMP_BYTES = 400 };
#define STAMP_KEYWORD "render"
#define STAMP_FORMAT "samples=%u converged=%d "
static const char STAMP_START[] = "tEXt" STAMP_KEYWORD;

enum { COLOR_TYPE_RGB = 2, COLOR_TYPE_RGBA = 6, FILTER_UP = 2 };

/* A render's noise leaves little for a slower level, or for other filters, to gain. */
enum { COMPRESSION_LEVEL = 1 };

static void write_big_endian(StagedFile *file, uint32_t number)
{
    uint32_t bytes = htobe32(number);
    staged_file_write(file, &bytes, sizeof bytes);
}

static void write_chunk(StagedFile *file, const char *type, const void *data, size_t size)
{
    write_big_endian(file, (uint32_t)size);
    staged_file_write(file, type, 4);
    staged_file_write(file, data, size);
    write_big_endian(file, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
}

static void write_header(StagedFile *file, Window window, int channels)
{
    const uint32_t sides[] = {htobe32(window.width), htobe32(window.height)};
    uint8_t header[13] = {[8] = 8, channels == 4 ? COLOR_TYPE_RGBA : COLOR_TYPE_RGB};
    memcpy(header, sides, sizeof sides);
    staged_file_write(file, "\x89PNG\r\n\x1A\n", 8);
    write_chunk(file, "IHDR", header, sizeof header);
}

static void write_stamp(StagedFile *file, const Image *image)
{
    char text[MAX_STAMP_BYTES];
    FingerprintText fingerprint = fingerprint_format(&image->fingerprint);
    int size = snprintf(text, sizeof text, STAMP_KEYWORD "%c" STAMP_FORMAT "%s", '\0',
                        image->film->samples, image->has_converged, fingerprint.text);
    write_chunk(file, "tEXt", text, (size_t)size);
}

/* The gamma of 1 / 2.2 is for readers that do not know the sRGB chunk. */
static void write_color_space(StagedFile *file)
{
    const uint8_t perceptual_intent = 0;
    const uint32_t gamma = htobe32(45455);
    write_chunk(file, "sRGB", &perceptual_intent, sizeof perceptual_intent);
    write_chunk(file, "gAMA", &gamma, sizeof gamma);
}

/* Each row becomes a filter's type, and its differences from the row above. */
static uint8_t *filter_rows(const uint8_t *pixels, size_t row_size, size_t height)
{
    uint8_t *filtered = allocate(height, 1 + row_size);
    memcpy(filtered + 1, pixels, row_size);
    for (size_t y = 1; y < height; y++) {
        const uint8_t *row = pixels + y * row_size;
        const uint8_t *above = row - row_size;
        uint8_t *out = filtered + y * (1 + row_size);
        out[0] = FILTER_UP;
#pragma omp simd
        for (size_t i = 0; i < row_size; i++) {
            out[1 + i] = (uint8_t)(row[i] - above[i]);
        }
    }
    return filtered;
}

static bool write_pixels(StagedFile *file, const uint8_t *filtered, size_t size)
{
    size_t capacity = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *packed = allocate(capacity, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    size_t packed_size =
        compressor ? libdeflate_zlib_compress(compressor, filtered, size, packed, capacity) : 0;
    libdeflate_free_compressor(compressor);
    write_chunk(file, "IDAT", packed, packed_size);
    release(packed);
    return packed_size > 0;
}

const char *encode_png(StagedFile *file, const Image *image)
{
    Window window = film_window(&image->film->settings);
    int channels = display_channel_count(image->film);
    size_t row_size = channels * (size_t)window.width;
    uint8_t *pixels = develop_for_display(image->film);
    uint8_t *filtered = filter_rows(pixels, row_size, window.height);
    release(pixels);

    write_header(file, window, channels);
    write_stamp(file, image);
    write_color_space(file);
    bool is_written = write_pixels(file, filtered, (1 + row_size) * window.height);
    write_chunk(file, "IEND", "", 0);
    release(filtered);
    return is_written ? NULL : "out of memory";
}

static bool read_at(FILE *file, long offset, int origin, void *bytes, size_t size)
{
    return fseek(file, offset, origin) == 0 && fread(bytes, size, 1, file) == 1;
}

static bool read_stamp(FILE *file, ImageStamp *stamp)
{
    char end[8];
    uint32_t length = 0;
    char chunk[MAX_STAMP_BYTES] = "";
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
