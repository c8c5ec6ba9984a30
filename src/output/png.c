#include "src/output/png.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "src/base/memory.h"
#include "src/film/tonemap.h"

/* Compiled here with our allocator, since the shared library aborts when memory runs out. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) reallocate(NULL, size, 1)
#define STBIW_REALLOC(bytes, size) reallocate(bytes, size, 1)
#define STBIW_FREE(bytes) release(bytes)
#include <stb_image_write.h>

/* The stamp is a text chunk, right after the signature and the header chunk. */
enum { STAMP_OFFSET = 33, MAX_STAMP_BYTES = 400 };
static const char STAMP_START[] = "tEXtrender";
#define STAMP_FORMAT "samples=%u converged=%d "

static void write_big_endian(StagedFile *file, uint32_t number)
{
    uint32_t bytes = htobe32(number);
    staged_file_write(file, &bytes, sizeof bytes);
}

static void write_stamp(StagedFile *file, const Image *image)
{
    char chunk[MAX_STAMP_BYTES];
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
    int components = display_channel_count(image->film);
    size_t stride = components * (size_t)window.width;
    uint8_t *bytes = develop_for_display(image->film);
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
