/* TGA (Truevision, "TGA File Format Specification", 2.0). */
#include <endian.h>

#include "src/import/image/texels_formats.h"

enum { HEADER_BYTES = 18, FOOTER_BYTES = 26, ALPHA_TYPE_AT = 494, ALPHA_PREMULTIPLIED = 4 };
enum { TYPE_INDEXED = 1, TYPE_COLOR = 2, TYPE_GREY = 3, TYPE_HAS_RUNS = 8 };
enum { RIGHT_TO_LEFT = 0x10, TOP_TO_BOTTOM = 0x20 };

typedef struct {
    uint32_t type; /* without TYPE_HAS_RUNS */
    bool has_runs;
    uint32_t bits;       /* of a pixel */
    uint32_t color_bits; /* of a palette's entry, or else of a pixel */
    uint32_t first_index;
    uint32_t descriptor;
    Bytes palette;
    Bytes pixels;
} Tga;

static size_t whole_bytes(size_t bits)
{
    return (bits + 7) / 8;
}

/* A comment and a palette follow the header. */
static Tga read_header(Bytes file)
{
    Tga tga = {.type = byte_at(file, 2) & ~(uint32_t)TYPE_HAS_RUNS,
               .has_runs = byte_at(file, 2) & TYPE_HAS_RUNS,
               .bits = byte_at(file, 16),
               .first_index = little_endian_at(file, 3, 2),
               .descriptor = byte_at(file, 17)};
    size_t palette_at = HEADER_BYTES + byte_at(file, 0);
    size_t palette_count = byte_at(file, 1) ? little_endian_at(file, 5, 2) : 0;
    size_t palette_size = palette_count * whole_bytes(byte_at(file, 7));
    tga.color_bits = tga.type == TYPE_INDEXED ? byte_at(file, 7) : tga.bits;
    tga.palette = bytes_part(file, palette_at, palette_size);
    tga.pixels = bytes_from(file, palette_at + palette_size);
    return tga;
}

bool tga_has_header(Bytes file)
{
    Tga tga = read_header(file);
    uint32_t bits = tga.color_bits;
    bool has_colors = bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
    bool has_indices = byte_at(file, 1) == 1 && (tga.bits == 8 || tga.bits == 16);
    return file.size >= HEADER_BYTES && byte_at(file, 1) <= 1 && has_colors &&
           (tga.type == TYPE_COLOR || tga.type == TYPE_GREY ||
            (tga.type == TYPE_INDEXED && has_indices));
}

/* The top bit of a 16-bit colour is seldom an alpha that was meant, so it is left out. */
static void decode_color(const Tga *tga, uint8_t *texel, const uint8_t *bytes)
{
    if (tga->color_bits >= 24) {
        texel[0] = bytes[2];
        texel[1] = bytes[1];
        texel[2] = bytes[0];
        texel[3] = tga->color_bits == 32 ? bytes[3] : 255;
    } else if (tga->color_bits == 8 || tga->type == TYPE_GREY) {
        memset(texel, bytes[0], 3);
        texel[3] = tga->color_bits == 16 ? bytes[1] : 255;
    } else {
        uint32_t word = bytes[0] | bytes[1] << 8;
        for (int i = 0; i < 3; i++) {
            texel[i] = (uint8_t)((word >> (10 - 5 * i) & 31) * 255 / 31);
        }
        texel[3] = 255;
    }
}

static void decode_pixel(const Tga *tga, uint8_t *texel, const uint8_t *bytes)
{
    static const uint8_t BLACK[4] = {0, 0, 0, 255};
    if (tga->type == TYPE_INDEXED) {
        uint32_t index = (tga->bits == 8 ? bytes[0] : bytes[0] | bytes[1] << 8) - tga->first_index;
        size_t size = whole_bytes(tga->color_bits);
        Bytes entry = bytes_part(tga->palette, index * size, size);
        bytes = entry.size > 0 ? entry.start : BLACK;
    }
    decode_color(tga, texel, bytes);
}

/* Grey and 32-bit pixels go a word at a time, which the compiler can vectorize. */
static void decode_literals(const Tga *tga, uint8_t *restrict texels, const uint8_t *restrict bytes,
                            size_t count)
{
    uint32_t *words = (uint32_t *)texels;
    if (tga->type != TYPE_INDEXED && tga->bits == 8) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            words[i] = htole32(0xFF000000 | bytes[i] * 0x010101u);
        }
    } else if (tga->bits == 32) {
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            const uint8_t *bgra = bytes + 4 * i;
            words[i] = htole32(bgra[2] | bgra[1] << 8 | bgra[0] << 16 | (uint32_t)bgra[3] << 24);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            decode_pixel(tga, texels + 4 * i, bytes + i * whole_bytes(tga->bits));
        }
    }
}

/* Fills the stored pixels from `first` to `end`, which may be in several rows. Most TGAs start at
 * the bottom, so they are turned over here, where it takes no second copy. */
static void decode_packet(const Tga *tga, Texels *texels, size_t first, size_t end,
                          const uint8_t *bytes, bool is_run)
{
    while (first < end && texels->width > 0) {
        size_t x = first % texels->width;
        size_t y = first / texels->width;
        size_t row = tga->descriptor & TOP_TO_BOTTOM ? y : texels->height - 1 - y;
        size_t count = end - first < texels->width - x ? end - first : texels->width - x;
        uint8_t *out = (uint8_t *)texels->rgba + 4 * (row * texels->width + x);
        decode_literals(tga, out, bytes, is_run ? 1 : count);
        for (size_t i = 1; is_run && i < count; i++) {
            memcpy(out + 4 * i, out, 4);
        }
        bytes += is_run ? 0 : count * whole_bytes(tga->bits);
        first += count;
    }
}

/* A packet starts with a byte that gives its pixel count, and whether they are one pixel repeated.
 * Before the texels are allocated, this only finds whether the file holds them all. */
static bool decode_pixels(const Tga *tga, Texels *texels)
{
    size_t count = (size_t)texels->width * texels->height;
    size_t at = 0;
    for (size_t done = 0; done < count;) {
        uint32_t packet = tga->has_runs ? byte_at(tga->pixels, at++) : 0;
        size_t length =
            tga->has_runs && packet % 128 < count - done ? packet % 128 + 1 : count - done;
        bool is_run = packet >= 128;
        size_t size = (is_run ? 1 : length) * whole_bytes(tga->bits);
        if (!bytes_hold(tga->pixels, at, size)) {
            return false;
        }
        if (texels->rgba) {
            decode_packet(tga, texels, done, done + length, tga->pixels.start + at, is_run);
        }
        at += size;
        done += length;
    }
    return true;
}

/* The footer of version 2 leads to an extension area, which says what the alpha is. */
static bool is_premultiplied(Bytes file)
{
    Bytes footer = bytes_from(file, file.size - FOOTER_BYTES);
    size_t extension = little_endian_at(footer, 0, 4);
    return bytes_match(footer, 8, "TRUEVISION-XFILE") && extension > 0 &&
           byte_at(file, extension + ALPHA_TYPE_AT) == ALPHA_PREMULTIPLIED;
}

bool tga_read(Texels *texels, const Contents *contents, Error *error)
{
    Bytes file = bytes_of(contents);
    Tga tga = read_header(file);
    if (!texels_set_size(texels, little_endian_at(file, 12, 2), little_endian_at(file, 14, 2),
                         contents->path, error)) {
        return false;
    }
    if (!decode_pixels(&tga, texels)) {
        return fail_as_cut_off(texels, contents, error);
    }
    if (!texels_allocate(texels, TEXELS_U8, 0, contents->path, error)) {
        return false;
    }
    decode_pixels(&tga, texels);
    texels->orientation = tga.descriptor & RIGHT_TO_LEFT ? ORIENT_MIRROR_X : 0;
    texels->has_alpha = tga.color_bits == 32 || (tga.type == TYPE_GREY && tga.bits == 16);
    texels->is_premultiplied = is_premultiplied(file);
    return true;
}
