#include "src/output/png.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/film/tonemap.h"
#include "src/output/deflate.h"

/* The stamp is a text chunk, right after the signature and the header chunk. */
enum { STAMP_OFFSET = 33 };
#define STAMP_KEYWORD "render"

enum { FILTER_UP = 2 };

static void write_big_endian(StagedFile *file, uint32_t number)
{
    uint32_t bytes = htobe32(number);
    staged_file_write(file, &bytes, sizeof bytes);
}

void png_write_chunk(StagedFile *file, const char *type, const void *data, size_t size)
{
    write_big_endian(file, (uint32_t)size);
    staged_file_write(file, type, 4);
    staged_file_write(file, data, size);
    write_big_endian(file, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
}

void png_write_header(StagedFile *file, uint32_t width, uint32_t height, size_t channels,
                      uint8_t bits)
{
    static const uint8_t color_types[] = {0, 4, 2, 6};
    const uint32_t sides[] = {htobe32(width), htobe32(height)};
    uint8_t header[13] = {[8] = bits, color_types[channels - 1]};
    memcpy(header, sides, sizeof sides);
    staged_file_write(file, "\x89PNG\r\n\x1A\n", 8);
    png_write_chunk(file, "IHDR", header, sizeof header);
}

static void write_stamp(StagedFile *file, const Image *image)
{
    char text[sizeof STAMP_KEYWORD + sizeof(StampText)];
    ImageStamp stamp = image_stamp(image);
    StampText line = stamp_format(&stamp);
    int size = snprintf(text, sizeof text, STAMP_KEYWORD "%c%s", '\0', line.text);
    png_write_chunk(file, "tEXt", text, (size_t)size);
}

/* The gamma of 1 / 2.2 is for readers that do not know the sRGB chunk. */
static void write_color_space(StagedFile *file)
{
    const uint8_t perceptual_intent = 0;
    const uint32_t gamma = htobe32(45455);
    png_write_chunk(file, "sRGB", &perceptual_intent, sizeof perceptual_intent);
    png_write_chunk(file, "gAMA", &gamma, sizeof gamma);
}

typedef struct {
    size_t row_size; /* without the filter's type */
    uint8_t *bytes;
} FilteredRows;

/* Each row becomes a filter's type, and its differences from the row above. A render's noise leaves
 * little for other filters to gain. */
static void filter_row(void *argument, size_t y, const uint8_t *row, const uint8_t *above)
{
    const FilteredRows *rows = argument;
    size_t row_size = rows->row_size;
    uint8_t *out = rows->bytes + y * (1 + row_size);
    out[0] = FILTER_UP;
#pragma omp simd
    for (size_t i = 0; i < row_size; i++) {
        out[1 + i] = (uint8_t)(row[i] - above[i]);
    }
}

static void write_pixels(StagedFile *file, const Film *film)
{
    Window window = film_window(&film->settings);
    size_t row_size = display_channel_count(film) * (size_t)window.width;
    size_t size = (1 + row_size) * window.height;
    FilteredRows rows = {row_size, reallocate(NULL, size, 1)};
    develop_for_display(film, filter_row, &rows);
    size_t packed_size = 0;
    uint8_t *packed = deflate_in_parallel(rows.bytes, size, &packed_size);
    release(rows.bytes);
    png_write_chunk(file, "IDAT", packed, packed_size);
    release(packed);
}

const char *encode_png(StagedFile *file, const Image *image)
{
    Window window = film_window(&image->film->settings);
    png_write_header(file, window.width, window.height, display_channel_count(image->film), 8);
    write_stamp(file, image);
    write_color_space(file);
    write_pixels(file, image->film);
    png_write_chunk(file, "IEND", "", 0);
    return NULL;
}

bool read_png_stamp(const char *path, ImageStamp *stamp)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char end[8];
    struct {
        uint32_t length;
        char start[sizeof "tEXt" STAMP_KEYWORD];
    } __attribute__((packed)) chunk;
    bool is_ours = read_bytes_at(file, -(long)sizeof end, SEEK_END, end, sizeof end) &&
                   memcmp(end, "IEND", 4) == 0 &&
                   read_bytes_at(file, STAMP_OFFSET, SEEK_SET, &chunk, sizeof chunk) &&
                   memcmp(chunk.start, "tEXt" STAMP_KEYWORD, sizeof chunk.start) == 0 &&
                   stamp_read(stamp, file, be32toh(chunk.length) - sizeof STAMP_KEYWORD);
    fclose(file);
    return is_ours;
}
