/* The first image of a TIFF. A file stores it in chunks, which are strips of rows or tiles; a
 * planar one has a set of chunks for each sample of a pixel. */
#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/import/image/color_space.h"
#include "src/import/image/exif.h"
#include "src/import/image/tiff/tiff_file.h"
#include "src/import/image/tiff/tiff_samples.h"

/* How many times its size a file may unpack to. Chunks that overhang the image count as whole, and
 * a small blank image may beat any ratio. */
enum { PLAIN_RATIO = 4, BEST_RATIO = 1 << 15, ALWAYS_ALLOWED_BYTES = 16 << 20, MAX_PLANES = 5 };

typedef struct {
    TiffFile file;
    Texels *texels;
    Error *error;
    uint32_t compression;
    TiffSamples samples;
    bool is_tiled;
    bool is_planar;
    size_t plane_count; /* of those that are used */
    size_t chunk_width, chunk_height;
    size_t columns, chunk_count; /* of one plane */
    size_t row_size;
} TiffReader;

static bool is_log_luv(const TiffReader *reader)
{
    return reader->compression == COMPRESSION_SGILOG || reader->compression == COMPRESSION_SGILOG24;
}

/* Two of libtiff's decoders must be told what to give. */
static void choose_decoding(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    uint32_t *photometric = &reader->samples.photometric;
    if (reader->compression == COMPRESSION_JPEG && *photometric == PHOTOMETRIC_YCBCR &&
        !reader->is_planar) {
        file->TIFFSetField(file->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        *photometric = PHOTOMETRIC_RGB;
    }
    if (is_log_luv(reader)) {
        file->TIFFSetField(file->tiff, TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    }
}

/* 0 for colours that libtiff must convert itself, such as YCbCr and Lab. */
static uint32_t color_count(const TiffReader *reader)
{
    switch (reader->samples.photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
    case PHOTOMETRIC_LOGL:
        return 1;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_LOGLUV:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return 4;
    default:
        return 0;
    }
}

/* A palette has 16 bits, but some writers fill only 8 of them. */
static void read_palette(TiffReader *reader)
{
    TiffSamples *samples = &reader->samples;
    uint16_t **palette = samples->palette;
    reader->file.TIFFGetField(reader->file.tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1],
                              &palette[2]);
    samples->palette_most = UINT8_MAX;
    for (size_t i = 0; palette[0] && samples->bits <= 16 && i < (size_t)3 << samples->bits; i++) {
        samples->palette_most |= palette[i % 3][i / 3] > UINT8_MAX ? UINT16_MAX : 0;
    }
}

/* The first extra sample is taken for alpha even if it is not labelled, as Photoshop's is not. */
static void read_samples(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    TiffSamples *samples = &reader->samples;
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    file->TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    samples->photometric = photometric;
    samples->count = tiff_short(file, TIFFTAG_SAMPLESPERPIXEL);
    reader->compression = tiff_short(file, TIFFTAG_COMPRESSION);
    reader->is_planar =
        tiff_short(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && samples->count > 1;
    choose_decoding(reader);
    samples->bits = tiff_short(file, TIFFTAG_BITSPERSAMPLE);
    samples->format = tiff_short(file, TIFFTAG_SAMPLEFORMAT);
    samples->color_count = color_count(reader);
    samples->has_alpha = samples->color_count > 0 && samples->count > samples->color_count;
    if (photometric == PHOTOMETRIC_PALETTE) {
        read_palette(reader);
    }
}

static bool read_layout(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    const TiffSamples *samples = &reader->samples;
    const Texels *texels = reader->texels;
    reader->is_tiled = file->TIFFIsTiled(file->tiff);
    size_t strip_rows = tiff_long(file, TIFFTAG_ROWSPERSTRIP);
    strip_rows = strip_rows < texels->height ? strip_rows : texels->height;
    size_t width = reader->is_tiled ? tiff_long(file, TIFFTAG_TILEWIDTH) : texels->width;
    size_t height = reader->is_tiled ? tiff_long(file, TIFFTAG_TILELENGTH) : strip_rows;
    if (width == 0 || height == 0 || width > TEXELS_MAX_SIDE || height > TEXELS_MAX_SIDE ||
        samples->count < samples->color_count) {
        return contents_fail(file->contents, 0, reader->error, "the TIFF's header is damaged");
    }
    reader->chunk_width = width;
    reader->chunk_height = height;
    reader->columns = (texels->width - 1) / width + 1;
    reader->chunk_count = reader->columns * ((texels->height - 1) / height + 1);
    reader->plane_count = reader->is_planar ? samples->color_count + samples->has_alpha : 1;
    reader->row_size = (width * (reader->is_planar ? 1 : samples->count) * samples->bits + 7) / 8;
    return true;
}

/* Chunks may share their bytes, so it is the whole file that must be able to hold the pixels. */
static bool check_chunks(const TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    size_t count = reader->chunk_count * reader->plane_count;
    size_t ratio = reader->compression == COMPRESSION_NONE ? PLAIN_RATIO : BEST_RATIO;
    double unpacked = (double)(reader->row_size * reader->chunk_height) * (double)count;
    bool is_whole = unpacked <= (double)(ALWAYS_ALLOWED_BYTES + ratio * file->contents->size);
    for (uint32_t i = 0; is_whole && i < count; i++) {
        is_whole = bytes_hold(bytes_of(file->contents), file->TIFFGetStrileOffset(file->tiff, i),
                              file->TIFFGetStrileByteCount(file->tiff, i));
    }
    return is_whole || fail_as_cut_off(reader->texels, file->contents, reader->error);
}

/* A sparse file leaves out the chunks that are all zeros. */
static bool unpack_chunk(const TiffReader *reader, uint32_t chunk, uint8_t *buffer, size_t size)
{
    const TiffFile *file = &reader->file;
    uint64_t offset = file->TIFFGetStrileOffset(file->tiff, chunk);
    if (offset == 0 && file->TIFFGetStrileByteCount(file->tiff, chunk) == 0) {
        memset(buffer, 0, size);
        return true;
    }
    tmsize_t unpacked = (reader->is_tiled ? file->TIFFReadEncodedTile : file->TIFFReadEncodedStrip)(
        file->tiff, chunk, buffer, (tmsize_t)size);
    return unpacked == (tmsize_t)size || tiff_fail(file, offset, reader->error);
}

static size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool decode_chunk(TiffReader *reader, size_t index, uint8_t *buffer)
{
    Texels *texels = reader->texels;
    size_t left = index % reader->columns * reader->chunk_width;
    size_t top = index / reader->columns * reader->chunk_height;
    size_t width = min_size(reader->chunk_width, texels->width - left);
    size_t height = min_size(reader->chunk_height, texels->height - top);
    size_t plane_size = reader->row_size * (reader->is_tiled ? reader->chunk_height : height);
    for (size_t plane = 0; plane < reader->plane_count; plane++) {
        uint32_t chunk = (uint32_t)(plane * reader->chunk_count + index);
        if (!unpack_chunk(reader, chunk, buffer + plane * plane_size, plane_size)) {
            return false;
        }
    }
    for (size_t y = 0; y < height; y++) {
        const uint8_t *rows[MAX_PLANES];
        for (size_t plane = 0; plane < reader->plane_count; plane++) {
            rows[plane] = buffer + plane * plane_size + y * reader->row_size;
        }
        tiff_convert_row(&reader->samples, rows, reader->is_planar, texels,
                         (top + y) * texels->width + left, width);
    }
    return true;
}

static bool decode_chunks(TiffReader *reader)
{
    const TiffSamples *samples = &reader->samples;
    const char *path = reader->file.contents->path;
    if (!tiff_samples_are_readable(samples)) {
        return fail(reader->error, STATUS_BAD_SCENE,
                    "%s: a TIFF with samples of %u bits in format %u cannot be read", path,
                    samples->bits, samples->format);
    }
    if (!texels_allocate(reader->texels, tiff_texel_format(samples), 0, path, reader->error)) {
        return false;
    }
    uint8_t *buffer =
        try_reallocate(NULL, reader->plane_count * reader->chunk_height, reader->row_size);
    if (!buffer) {
        return fail_as_too_large(path, reader->error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < reader->chunk_count; i++) {
        ok = decode_chunk(reader, i, buffer);
    }
    release(buffer);
    return ok;
}

/* libtiff's words have red in their low byte. Asking for the file's own orientation keeps it from
 * turning the image. */
static bool decode_to_rgba(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    Texels *texels = reader->texels;
    char reason[1024] = "";
    if (!file->TIFFRGBAImageOK(file->tiff, reason)) {
        return fail(reader->error, STATUS_BAD_SCENE, "%s: this kind of TIFF cannot be read (%s)",
                    file->contents->path, reason);
    }
    return texels_allocate(texels, TEXELS_U8, 0, file->contents->path, reader->error) &&
           (file->TIFFReadRGBAImageOriented(file->tiff, texels->width, texels->height, texels->rgba,
                                            tiff_short(file, TIFFTAG_ORIENTATION), 1) ||
            tiff_fail(file, file->TIFFGetStrileOffset(file->tiff, 0), reader->error));
}

/* LogLuv decodes to XYZ, with equal values for white. */
static void read_metadata(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    Texels *texels = reader->texels;
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    file->TIFFGetField(file->tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    texels->has_alpha = reader->samples.has_alpha;
    texels->is_premultiplied = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    texels->orientation = orientation_of_tag(tiff_short(file, TIFFTAG_ORIENTATION));

    uint32_t profile_size = 0;
    const uint8_t *profile = NULL;
    file->TIFFGetField(file->tiff, TIFFTAG_ICCPROFILE, &profile_size, &profile);
    if (reader->samples.photometric == PHOTOMETRIC_LOGLUV) {
        declare_color_space(texels, NULL, adapted_to_rec_709(rgb_to_xyz(&CIE_XYZ)));
    } else {
        declare_icc_profile(texels, (Bytes){profile, profile_size});
    }
}

static bool decode(TiffReader *reader)
{
    const TiffFile *file = &reader->file;
    const char *path = file->contents->path;
    read_samples(reader);
    /* The tarball's libtiff lacks JBIG: see src/package/tarball/no_jbig.c. */
    if (reader->compression == COMPRESSION_JBIG ||
        !file->TIFFIsCODECConfigured((uint16_t)reader->compression)) {
        return fail(reader->error, STATUS_BAD_SCENE,
                    "%s: a TIFF with compression %u cannot be read; save it with LZW or ZIP", path,
                    reader->compression);
    }
    return texels_set_size(reader->texels, tiff_long(file, TIFFTAG_IMAGEWIDTH),
                           tiff_long(file, TIFFTAG_IMAGELENGTH), path, reader->error) &&
           read_layout(reader) && check_chunks(reader) &&
           (reader->samples.color_count > 0 ? decode_chunks(reader) : decode_to_rgba(reader));
}

bool tiff_read(Texels *texels, const Contents *contents, Error *error)
{
    TiffReader reader = {.texels = texels, .error = error};
    if (!tiff_open(&reader.file, contents, error)) {
        return false;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, tiff_close, &reader.file);
    bool ok = decode(&reader);
    if (ok) {
        read_metadata(&reader);
    }
    cleanup_pop(&cleanup);
    return ok;
}
