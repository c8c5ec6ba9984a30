/* Windows bitmaps, with any header from OS/2's to version 5. */
#include "src/import/image/color_space.h"
#include "src/import/image/texels_formats.h"

enum { FILE_HEADER_BYTES = 14, CORE_HEADER_BYTES = 12, INFO_HEADER_BYTES = 40 };
enum { OS2_HEADER_BYTES = 64, V4_HEADER_BYTES = 108 };
enum { PLAIN, RUNS_OF_8_BITS, RUNS_OF_4_BITS, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_IMAGE, JUMP };

/* Two bytes give at most 255 pixels. Only jumps could give more, by leaving the image blank. */
enum { BEST_RUN_RATIO = 128, ALWAYS_ALLOWED_PIXELS = 1 << 22 };

typedef struct {
    Bytes header;
    Bytes pixels;
    int64_t width, height; /* rows run from the bottom, unless the height is negative */
    uint32_t bits;
    uint32_t compression;
    uint32_t masks[4]; /* of r, g, b and a in a pixel of 16 bits or more */
    uint8_t palette[256][4];
} Bmp;

static bool has_runs(const Bmp *bmp)
{
    return bmp->compression == RUNS_OF_8_BITS || bmp->compression == RUNS_OF_4_BITS;
}

/* The masks follow the 40 bytes of the plain header, which the later ones have grown to include. */
static void read_masks(Bmp *bmp, Bytes file)
{
    static const uint32_t MASKS_OF_16_BITS[] = {0x7C00, 0x3E0, 0x1F, 0};
    static const uint32_t MASKS_OF_BYTES[] = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    memcpy(bmp->masks, bmp->bits == 16 ? MASKS_OF_16_BITS : MASKS_OF_BYTES, sizeof bmp->masks);
    bool has_alpha_mask = bmp->compression == ALPHA_BIT_FIELDS || bmp->header.size >= 56;
    for (size_t i = 0; bmp->compression >= BIT_FIELDS && i < 4; i++) {
        size_t at = FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * i;
        bmp->masks[i] = i < 3 || has_alpha_mask ? little_endian_at(file, at, 4) : 0;
    }
}

static size_t entry_size(const Bmp *bmp)
{
    return bmp->header.size == CORE_HEADER_BYTES ? 3 : 4;
}

static void read_palette(Bmp *bmp, Bytes entries)
{
    for (size_t i = 0; i < 256; i++) {
        for (size_t j = 0; j < 3; j++) {
            bmp->palette[i][j] = (uint8_t)byte_at(entries, i * entry_size(bmp) + 2 - j);
        }
        bmp->palette[i][3] = 255;
    }
}

/* Some writers forget the palette in the pixels' offset. A count of 0 means every index. */
static size_t find_pixels(const Bmp *bmp, Bytes file, size_t palette_at)
{
    size_t stated = little_endian_at(file, 10, 4);
    if (stated > palette_at || bmp->bits > 8) {
        return stated;
    }
    size_t count = little_endian_at(bmp->header, 32, 4);
    return palette_at + entry_size(bmp) * (count > 0 ? count : (size_t)1 << bmp->bits);
}

static void read_header(Bmp *bmp, Bytes file)
{
    Bytes header =
        bytes_part(file, FILE_HEADER_BYTES, little_endian_at(file, FILE_HEADER_BYTES, 4));
    bool is_core = header.size == CORE_HEADER_BYTES;
    bmp->header = header;
    bmp->width = (int32_t)little_endian_at(header, 4, is_core ? 2 : 4);
    bmp->height = (int32_t)little_endian_at(header, is_core ? 6 : 8, is_core ? 2 : 4);
    bmp->bits = little_endian_at(header, is_core ? 10 : 14, 2);
    bmp->compression = little_endian_at(header, 16, 4);
    size_t palette_at = FILE_HEADER_BYTES + header.size;
    size_t pixels_at = find_pixels(bmp, file, palette_at);
    bmp->pixels = bytes_from(file, pixels_at);
    read_masks(bmp, file);
    read_palette(bmp, bytes_part(file, palette_at, pixels_at - palette_at));
}

static bool is_readable(const Bmp *bmp)
{
    uint32_t bits = bmp->bits;
    switch (bmp->compression) {
    case PLAIN:
        return bits == 1 || bits == 2 || bits == 4 || (bits % 8 == 0 && bits >= 8 && bits <= 32);
    case RUNS_OF_8_BITS:
        return bits == 8;
    case RUNS_OF_4_BITS:
        return bits == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS:
        return (bits == 16 || bits == 24 || bits == 32) && bmp->header.size != OS2_HEADER_BYTES;
    default:
        return false;
    }
}

static uint8_t *row_of(const Bmp *bmp, const Texels *texels, size_t stored_row)
{
    size_t row = bmp->height < 0 ? stored_row : texels->height - 1 - stored_row;
    return (uint8_t *)texels->rgba + 4 * row * texels->width;
}

static size_t row_size(const Bmp *bmp)
{
    return ((size_t)bmp->width * bmp->bits + 7) / 8;
}

/* Rows are padded to whole words, though some writers leave that off the last. */
static size_t row_stride(const Bmp *bmp)
{
    return (row_size(bmp) + 3) / 4 * 4;
}

static void decode_masked_row(const Bmp *bmp, uint8_t *texels, Bytes row)
{
    size_t size = bmp->bits / 8;
    float scales[4];
    for (size_t i = 0; i < 4; i++) {
        scales[i] = bmp->masks[i] ? 255.0f / (float)bmp->masks[i] : 0;
    }
    for (size_t x = 0; x < (size_t)bmp->width; x++) {
        uint32_t word = little_endian_at(row, x * size, size);
        for (size_t i = 0; i < 4; i++) {
            texels[4 * x + i] = (uint8_t)((float)(word & bmp->masks[i]) * scales[i] + 0.5f);
        }
    }
}

static void decode_rows(const Bmp *bmp, Texels *texels)
{
    for (size_t y = 0; y < texels->height; y++) {
        Bytes row = bytes_part(bmp->pixels, y * row_stride(bmp), row_size(bmp));
        uint8_t *out = row_of(bmp, texels, y);
        if (bmp->bits > 8) {
            decode_masked_row(bmp, out, row);
        }
        for (size_t x = 0; bmp->bits <= 8 && row.start && x < texels->width; x++) {
            memcpy(out + 4 * x, bmp->palette[packed_sample(row.start, x, bmp->bits)], 4);
        }
    }
}

/* Each pair of bytes is a count and a value. A count of 0 is an escape, where a value past JUMP
 * counts the literal pixels that follow. Pixels that are skipped stay transparent. */
static bool decode_runs(const Bmp *bmp, Texels *texels)
{
    size_t x = 0;
    size_t y = 0;
    for (size_t at = 0; y < texels->height && bytes_hold(bmp->pixels, at, 2);) {
        uint32_t count = bmp->pixels.start[at];
        uint32_t value = bmp->pixels.start[at + 1];
        at += 2;
        if (count == 0 && value == END_OF_IMAGE) {
            return true;
        }
        if (count == 0 && value <= JUMP) {
            x = value == JUMP ? x + byte_at(bmp->pixels, at) : 0;
            y += value == JUMP ? byte_at(bmp->pixels, at + 1) : 1;
            at += value == JUMP ? 2 : 0;
            continue;
        }
        size_t per_byte = 8 / bmp->bits;
        size_t length = count > 0 ? count : value;
        for (size_t i = 0; i < length && x < texels->width; i++, x++) {
            uint8_t byte = (uint8_t)(count > 0 ? value : byte_at(bmp->pixels, at + i / per_byte));
            uint32_t index = packed_sample(&byte, i % per_byte, bmp->bits);
            memcpy(row_of(bmp, texels, y) + 4 * x, bmp->palette[index], 4);
        }
        at += count > 0 ? 0 : (length * bmp->bits + 15) / 16 * 2;
    }
    return y >= texels->height;
}

/* Writers leave 0 in the spare byte of a pixel, so an alpha counts only if it is ever more. */
static void settle_alpha(Texels *texels)
{
    uint8_t *values = texels->rgba;
    size_t end = 4 * (size_t)texels->width * texels->height;
    uint8_t any = 0;
    uint8_t all = 255;
    for (size_t i = 3; i < end; i += 4) {
        any |= values[i];
        all &= values[i];
    }
    for (size_t i = 3; any == 0 && i < end; i += 4) {
        values[i] = 255;
    }
    texels->has_alpha = any != 0 && all != 255;
}

/* The space's type is a number, so its letters are backwards. Type 0 has the primaries as XYZ with
 * 30 bits of fraction, and then gammas with 16; most writers leave all of those 0. No display has
 * a gamma below 1, so such a one is the encoding's. */
static void declare_header_space(Texels *texels, const Bmp *bmp, Bytes file)
{
    Bytes header = bmp->header;
    double gamma = little_endian_at(header, 100, 4) / 65536.0;
    if (bytes_match(header, 56, "DEBM")) {
        size_t at = FILE_HEADER_BYTES + (size_t)little_endian_at(header, 112, 4);
        declare_icc_profile(texels, bytes_part(file, at, little_endian_at(header, 116, 4)));
    } else if (bytes_match(header, 56, "KNIL")) {
        texels->unhonoured = "a link to an ICC profile";
    } else if (little_endian_at(header, 56, 4) == 0 && gamma > 0) {
        Primaries primaries = REC_709;
        for (size_t i = 0; i < 3; i++) {
            double x = little_endian_at(header, 60 + 12 * i, 4);
            double y = little_endian_at(header, 64 + 12 * i, 4);
            double sum = x + y + little_endian_at(header, 68 + 12 * i, 4);
            primaries.xy[i][0] = x / sum;
            primaries.xy[i][1] = y / sum;
        }
        declare_primaries(texels, curve_of_gamma(gamma < 1 ? 1 / gamma : gamma), &primaries);
    }
}

static bool could_hold_pixels(const Bmp *bmp, const Texels *texels)
{
    size_t count = (size_t)texels->width * texels->height;
    return has_runs(bmp)
               ? count <= ALWAYS_ALLOWED_PIXELS + BEST_RUN_RATIO * bmp->pixels.size
               : bytes_hold(bmp->pixels, (texels->height - 1) * row_stride(bmp), row_size(bmp));
}

bool bmp_read(Texels *texels, const Contents *contents, Error *error)
{
    Bmp bmp;
    read_header(&bmp, bytes_of(contents));
    if (bmp.header.size < CORE_HEADER_BYTES) {
        return contents_fail(contents, FILE_HEADER_BYTES, error,
                             "the BMP's header is cut off or damaged");
    }
    if (!is_readable(&bmp)) {
        return contents_fail(contents, FILE_HEADER_BYTES, error,
                             "a BMP with %u bits a pixel and compression %u cannot be read",
                             bmp.bits, bmp.compression);
    }
    int64_t height = bmp.height < 0 ? -bmp.height : bmp.height;
    if (!texels_set_size(texels, bmp.width, height, contents->path, error)) {
        return false;
    }
    if (!could_hold_pixels(&bmp, texels)) {
        return fail_as_cut_off(texels, contents, error);
    }
    if (!texels_allocate(texels, TEXELS_U8, 0, contents->path, error)) {
        return false;
    }
    if (!has_runs(&bmp)) {
        decode_rows(&bmp, texels);
    } else if (!decode_runs(&bmp, texels)) {
        return fail_as_cut_off(texels, contents, error);
    }
    settle_alpha(texels);
    if (bmp.header.size >= V4_HEADER_BYTES) {
        declare_header_space(texels, &bmp, bytes_of(contents));
    }
    return true;
}
