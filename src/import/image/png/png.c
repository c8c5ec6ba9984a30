/* A PNG's pixels: inflated all at once, and then unfiltered and widened to RGBA a row at a time. */
#include <endian.h>

#include "src/import/image/exif.h"
#include "src/import/image/png/png_chunks.h"
#include "src/import/image/png/png_filter.h"
#include "src/import/inflate.h"

/* The pixels from (x, y) on, at these steps. Adam7 interlacing has seven such passes. */
typedef struct {
    uint32_t x, y, x_step, y_step;
} Pass;

static const Pass WHOLE[] = {{0, 0, 1, 1}, {0}};
static const Pass ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0}};

typedef struct {
    PngChunks png;
    Texels *texels;
    const Pass *passes; /* a step of 0 ends them */
    uint32_t channels;
    bool has_palette; /* grey of up to 8 bits is given one too */
    uint8_t palette[256][4];
    bool has_key;
    uint32_t key[3]; /* the one colour that is transparent */
} PngReader;

static size_t count_from(uint32_t first, uint32_t step, uint32_t end)
{
    return (end + step - 1 - first) / step;
}

static size_t row_size(const PngReader *reader, size_t width)
{
    return (width * reader->channels * reader->png.depth + 7) / 8;
}

/* Each row starts with its filter's type. */
static size_t filtered_size(const PngReader *reader)
{
    size_t size = 0;
    for (const Pass *pass = reader->passes; pass->x_step > 0; pass++) {
        size_t width = count_from(pass->x, pass->x_step, reader->png.width);
        size_t height = count_from(pass->y, pass->y_step, reader->png.height);
        size += width > 0 ? height * (1 + row_size(reader, width)) : 0;
    }
    return size;
}

static void set_up_colors(PngReader *reader)
{
    const PngChunks *png = &reader->png;
    bool is_indexed = png->color_type & PNG_INDEXED;
    uint32_t most = (1u << png->depth) - 1;
    reader->texels->has_alpha = png->color_type & PNG_ALPHA || png->transparency.size > 0;
    reader->has_key = !is_indexed && !(png->color_type & PNG_ALPHA) && png->transparency.size > 0;
    for (size_t i = 0; i < 3; i++) {
        reader->key[i] = big_endian_at(png->transparency, 2 * (i % reader->channels), 2) & most;
    }
    reader->has_palette = reader->channels == 1 && png->depth <= 8;
    for (size_t i = 0; reader->has_palette && i <= most; i++) {
        uint8_t *entry = reader->palette[i];
        for (size_t j = 0; j < 3; j++) {
            entry[j] = (uint8_t)(is_indexed ? byte_at(png->palette, 3 * i + j) : i * 255 / most);
        }
        bool is_listed = is_indexed && i < png->transparency.size;
        bool is_key = reader->has_key && i == reader->key[0];
        entry[3] = is_listed ? png->transparency.start[i] : is_key ? 0 : 255;
    }
}

/* Takes any row without a palette. */
static void widen_samples(const PngReader *reader, void *texels, size_t step, const uint8_t *row,
                          size_t width)
{
    bool is_deep = reader->png.depth == 16;
    size_t channels = reader->channels;
    for (size_t x = 0; x < width; x++) {
        uint32_t rgba[4];
        for (size_t i = 0; i < 4; i++) {
            size_t index = x * channels + (i == 3 ? channels - 1 : channels > 2 ? i : 0);
            rgba[i] = is_deep ? row[2 * index] << 8 | row[2 * index + 1] : row[index];
        }
        if (!(reader->png.color_type & PNG_ALPHA)) {
            bool is_key = reader->has_key && rgba[0] == reader->key[0] &&
                          rgba[1] == reader->key[1] && rgba[2] == reader->key[2];
            rgba[3] = is_key ? 0 : UINT16_MAX;
        }
        for (size_t i = 0; i < 4; i++) {
            if (is_deep) {
                ((uint16_t *)texels)[4 * x * step + i] = (uint16_t)rgba[i];
            } else {
                ((uint8_t *)texels)[4 * x * step + i] = (uint8_t)rgba[i];
            }
        }
    }
}

/* Fills every `step`th texel. The row has slack, so a whole word can be taken for three bytes. */
static void widen_row(const PngReader *reader, uint8_t *texels, size_t step, const uint8_t *row,
                      size_t width)
{
    uint32_t depth = reader->png.depth;
    if (reader->has_palette) {
        for (size_t x = 0; x < width; x++) {
            uint32_t index = depth == 8 ? row[x] : packed_sample(row, x, depth);
            memcpy(texels + 4 * x * step, reader->palette[index], 4);
        }
    } else if (depth == 8 && reader->channels == 4 && step == 1) {
        memcpy(texels, row, 4 * width);
    } else if (depth == 8 && reader->channels >= 3 && !reader->has_key) {
        size_t channels = reader->channels;
        uint32_t opaque = channels == 3 ? htobe32(255) : 0;
        for (size_t x = 0; x < width; x++) {
            uint32_t word = 0;
            memcpy(&word, row + channels * x, sizeof word);
            word |= opaque;
            memcpy(texels + 4 * x * step, &word, sizeof word);
        }
    } else {
        widen_samples(reader, texels, step, row, width);
    }
}

/* Gives the end of the pass's rows, or NULL if one is damaged. */
static const uint8_t *decode_pass(const PngReader *reader, const Pass *pass, const uint8_t *stored)
{
    const Texels *texels = reader->texels;
    size_t width = count_from(pass->x, pass->x_step, texels->width);
    size_t size = row_size(reader, width);
    uint8_t *rows = allocate(2, size + PNG_ROW_SLACK);
    uint8_t *row = rows;
    uint8_t *above = rows + size + PNG_ROW_SLACK;
    for (size_t y = pass->y; stored && width > 0 && y < texels->height; y += pass->y_step) {
        bool is_known = png_unfilter(row, above, stored, size, row_size(reader, 1));
        stored = is_known ? stored + 1 + size : NULL;
        size_t first = (y * texels->width + pass->x) * texel_size(texels->format);
        widen_row(reader, (uint8_t *)texels->rgba + first, pass->x_step, row, width);
        uint8_t *finished = row;
        row = above;
        above = finished;
    }
    release(rows);
    return stored;
}

static InflateResult inflate_data(const PngChunks *png, uint8_t *filtered, size_t capacity,
                                  size_t *size)
{
    if (png->data.count == 1) {
        return inflate_zlib(filtered, capacity, size, png->data.items[0].start, png->data_size);
    }
    uint8_t *joined = allocate(png->data_size, 1);
    ask_for_huge_pages(joined, png->data_size);
    size_t used = 0;
    for (size_t i = 0; i < png->data.count; i++) {
        memcpy(joined + used, png->data.items[i].start, png->data.items[i].size);
        used += png->data.items[i].size;
    }
    InflateResult result = inflate_zlib(filtered, capacity, size, joined, png->data_size);
    release(joined);
    return result;
}

/* The filtered rows are inflated into the texels' own block, since touching fresh memory costs as
 * much as unfiltering does. They lie so far along it that no finished row overwrites one to come.
 * Some writers add surplus rows, for which there is room that stays untouched otherwise. */
static bool decode(PngReader *reader, const Contents *contents, Error *error)
{
    Texels *texels = reader->texels;
    const PngChunks *png = &reader->png;
    size_t needed = filtered_size(reader);
    if (needed / DEFLATE_BEST_RATIO > png->data_size) {
        return fail_as_cut_off(texels, contents, error);
    }
    TexelFormat format = png->depth == 16 ? TEXELS_U16 : TEXELS_U8;
    size_t size = texel_size(format) * texels->width * texels->height;
    size_t start = png->is_interlaced ? size : size > needed ? size - needed : 0;
    size_t capacity = needed + needed / 8 + (64 << 10);
    if (!texels_allocate(texels, format, start + capacity + PNG_ROW_SLACK - size, contents->path,
                         error)) {
        return false;
    }
    uint8_t *filtered = (uint8_t *)texels->rgba + start;
    size_t inflated = 0;
    bool is_whole =
        inflate_data(png, filtered, capacity, &inflated) == INFLATE_DONE && inflated >= needed;
    const uint8_t *stored = is_whole ? filtered : NULL;
    for (const Pass *pass = reader->passes; stored && pass->x_step > 0; pass++) {
        stored = decode_pass(reader, pass, stored);
    }
    if (!stored) {
        return contents_fail(contents, png->data.items[0].start - bytes_of(contents).start, error,
                             "the PNG's pixels are cut off or damaged");
    }
    texels->rgba = reallocate(texels->rgba, size, 1);
    return true;
}

bool png_read(Texels *texels, const Contents *contents, Error *error)
{
    PngReader reader = {.texels = texels};
    PngChunks *png = &reader.png;
    bool ok = png_find_chunks(png, contents, error) &&
              texels_set_size(texels, png->width, png->height, contents->path, error);
    if (ok) {
        reader.passes = png->is_interlaced ? ADAM7 : WHOLE;
        reader.channels = png_channel_count(png);
        set_up_colors(&reader);
        ok = decode(&reader, contents, error);
    }
    if (ok) {
        texels->orientation = exif_orientation(png->exif);
        png_declare_color_space(texels, png);
    }
    array_free(&png->data);
    return ok;
}
