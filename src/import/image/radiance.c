/* Radiance's HDR pictures (Ward, "Real Pixels", 1991, and "Radiance File Formats"). A pixel is
 * three mantissas and a shared exponent. */
#include <math.h>
#include <stdio.h>

#include "src/base/array.h"
#include "src/import/image/color_space.h"
#include "src/import/image/texels_formats.h"

/* XYZE pictures are in lumens, and RGBE ones in watts of this many lumens. */
#define WHITE_EFFICACY 179.0

enum { LINE_BYTES = 256, EXPONENT_BIAS = 128 + 8, MIN_RUN_WIDTH = 8, MAX_RUN_WIDTH = 32767 };

typedef struct {
    Bytes file;
    size_t at;
    Texels *texels;
    bool is_xyz;
    Primaries primaries;
    double gains[3];          /* what the values have been multiplied by */
    ARRAY(size_t) row_starts; /* so that the rows can be decoded in parallel */
    float scales[256][3];     /* for each exponent */
} RadianceReader;

/* Takes a line without its end, and shortens a long one. False if the file ends first. */
static bool take_line(RadianceReader *reader, char line[LINE_BYTES])
{
    Bytes rest = bytes_from(reader->file, reader->at);
    const uint8_t *end = rest.size > 0 ? memchr(rest.start, '\n', rest.size) : NULL;
    if (!end) {
        return false;
    }
    size_t length = (size_t)(end - rest.start);
    reader->at += length + 1;
    snprintf(line, LINE_BYTES, "%.*s", length < LINE_BYTES ? (int)length : LINE_BYTES - 1,
             (const char *)rest.start);
    line[strcspn(line, "\r")] = '\0';
    return true;
}

/* Every EXPOSURE and COLORCORR counts. Some writers put 0 where they have nothing to say. */
static void read_variable(RadianceReader *reader, const char *line)
{
    double gains[3] = {1, 1, 1};
    Primaries given;
    double(*xy)[2] = given.xy;
    if (sscanf(line, "EXPOSURE=%lf", &gains[0]) == 1) {
        gains[1] = gains[0];
        gains[2] = gains[0];
    }
    sscanf(line, "COLORCORR=%lf %lf %lf", &gains[0], &gains[1], &gains[2]);
    for (int i = 0; i < 3; i++) {
        reader->gains[i] *= gains[i] > 0 && isfinite(gains[i]) ? gains[i] : 1;
    }
    if (sscanf(line, "PRIMARIES=%lf %lf %lf %lf %lf %lf %lf %lf", &xy[0][0], &xy[0][1], &xy[1][0],
               &xy[1][1], &xy[2][0], &xy[2][1], &xy[3][0], &xy[3][1]) == 8) {
        reader->primaries = given;
    }
    if (strncmp(line, "FORMAT=", strlen("FORMAT=")) == 0) {
        reader->is_xyz = strstr(line, "xyze") != NULL;
    }
}

/* The line gives the axis that the rows advance along, then that within a row. "-Y n +X n" is the
 * usual order: from the top, and from the left. */
static bool read_resolution(Texels *texels, const char *line, int64_t *width, int64_t *height)
{
    char signs[2][2];
    char axes[2][2];
    long counts[2];
    if (sscanf(line, " %1[-+]%1[XY] %9ld %1[-+]%1[XY] %9ld", signs[0], axes[0], &counts[0],
               signs[1], axes[1], &counts[1]) != 6 ||
        axes[0][0] == axes[1][0]) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        bool is_reversed = signs[i][0] != (axes[i][0] == 'Y' ? '-' : '+');
        texels->orientation |= !is_reversed ? 0 : i == 0 ? ORIENT_MIRROR_Y : ORIENT_MIRROR_X;
    }
    texels->orientation |= axes[0][0] == 'X' ? ORIENT_TRANSPOSE : 0;
    *height = counts[0];
    *width = counts[1];
    return true;
}

/* An empty line ends the variables. */
static bool read_header(RadianceReader *reader, const Contents *contents, Error *error)
{
    char line[LINE_BYTES];
    while (take_line(reader, line) && line[0]) {
        read_variable(reader, line);
    }
    size_t line_start = reader->at;
    int64_t width = 0;
    int64_t height = 0;
    if (!take_line(reader, line) || !read_resolution(reader->texels, line, &width, &height)) {
        return contents_fail(contents, line_start, error,
                             "the HDR's header is cut off, or lacks a size such as '-Y 1 +X 1'");
    }
    return texels_set_size(reader->texels, width, height, contents->path, error);
}

/* The three functions below each give the end of the row that starts at `at`, or 0 if it is bad.
 * They fill `pixels` unless that is NULL. */

/* Each component is stored apart. A byte past 128 repeats the next one, and any other counts the
 * bytes that follow it. */
static size_t unpack_runs(Bytes file, size_t at, uint8_t *pixels, size_t width)
{
    for (size_t component = 0; component < 4; component++) {
        for (size_t x = 0; x < width;) {
            size_t code = byte_at(file, at++);
            size_t length = code > 128 ? code - 128 : code;
            size_t size = code > 128 ? 1 : length;
            if (length > width - x || !bytes_hold(file, at, size)) {
                return 0;
            }
            for (size_t i = 0; pixels && i < length; i++) {
                pixels[4 * (x + i) + component] = file.start[code > 128 ? at : at + i];
            }
            at += size;
            x += length;
        }
    }
    return at;
}

/* In the oldest files, a pixel of (1, 1, 1, n) repeats the last n times, and a second in a row
 * gives the count's next byte. */
static size_t unpack_pixels(Bytes file, size_t at, uint8_t *pixels, size_t width)
{
    unsigned shift = 0;
    for (size_t x = 0; x < width; at += 4) {
        if (!bytes_hold(file, at, 4)) {
            return 0;
        }
        size_t count = (size_t)file.start[at + 3] << shift;
        bool repeats =
            x > 0 && shift < 16 && count <= width - x && memcmp(file.start + at, "\1\1\1", 3) == 0;
        size_t length = repeats ? count : 1;
        for (size_t i = 0; pixels && i < length; i++) {
            memcpy(pixels + 4 * (x + i), repeats ? pixels + 4 * (x - 1) : file.start + at, 4);
        }
        shift = repeats ? shift + 8 : 0;
        x += length;
    }
    return at;
}

static size_t unpack_row(Bytes file, size_t at, uint8_t *pixels, size_t width)
{
    bool has_runs = width >= MIN_RUN_WIDTH && width <= MAX_RUN_WIDTH &&
                    bytes_match(file, at, "\2\2") && byte_at(file, at + 2) < 128;
    if (!has_runs) {
        return unpack_pixels(file, at, pixels, width);
    }
    return big_endian_at(file, at + 2, 2) == width ? unpack_runs(file, at + 4, pixels, width) : 0;
}

static bool find_rows(RadianceReader *reader, const Contents *contents, Error *error)
{
    const Texels *texels = reader->texels;
    for (size_t at = reader->at; reader->row_starts.count < texels->height;) {
        array_push(&reader->row_starts, at);
        size_t end = unpack_row(reader->file, at, NULL, texels->width);
        if (end == 0) {
            return contents_fail(contents, at, error,
                                 "the file is damaged or cut off before the end of its %u by %u "
                                 "pixels",
                                 texels->width, texels->height);
        }
        at = end;
    }
    return true;
}

/* An exponent of 0 is black. */
static void set_scales(RadianceReader *reader)
{
    for (int exponent = 1; exponent < 256; exponent++) {
        for (int i = 0; i < 3; i++) {
            double gain = reader->gains[i] * (reader->is_xyz ? WHITE_EFFICACY : 1);
            reader->scales[exponent][i] =
                (float)fmin(ldexp(1 / gain, exponent - EXPONENT_BIAS), 1e35);
        }
    }
}

/* The pixels are unpacked into the end of their own row of floats, which reach each one last. */
static void decode_row(const RadianceReader *reader, size_t y)
{
    size_t width = reader->texels->width;
    float *row = (float *)reader->texels->rgba + 4 * width * y;
    uint8_t *pixels = (uint8_t *)(row + 3 * width);
    unpack_row(reader->file, reader->row_starts.items[y], pixels, width);
    for (size_t x = 0; x < width; x++) {
        uint8_t pixel[4];
        memcpy(pixel, pixels + 4 * x, sizeof pixel);
        for (size_t i = 0; i < 3; i++) {
            row[4 * x + i] = (float)pixel[i] * reader->scales[pixel[3]][i];
        }
        row[4 * x + 3] = 1;
    }
}

/* Without PRIMARIES, a picture is taken for Rec. 709, as all writers but Radiance itself mean. */
bool radiance_read(Texels *texels, const Contents *contents, Error *error)
{
    RadianceReader reader = {
        .file = bytes_of(contents), .texels = texels, .primaries = REC_709, .gains = {1, 1, 1}};
    bool ok = read_header(&reader, contents, error) && find_rows(&reader, contents, error) &&
              texels_allocate(texels, TEXELS_FLOAT, 0, contents->path, error);
    if (ok) {
        set_scales(&reader);
#pragma omp parallel for
        for (size_t y = 0; y < texels->height; y++) {
            decode_row(&reader, y);
        }
        ColorMatrix to_xyz = rgb_to_xyz(reader.is_xyz ? &CIE_XYZ : &reader.primaries);
        declare_color_space(texels, NULL, adapted_to_rec_709(to_xyz));
    }
    array_free(&reader.row_starts);
    return ok;
}
