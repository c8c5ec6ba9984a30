/* Portable float maps: "PF" for colour or "Pf" for grey, a width, a height and a scale whose sign
 * gives the byte order, and then rows of floats from the bottom. */
#include <math.h>

#include "src/import/cursor.h"
#include "src/import/image/texels_formats.h"

enum { MAX_HEADER = 128 };

static bool is_space(char c)
{
    return is_blank(c) || c == '\n' || c == '\r';
}

/* Returns the header's size, or 0 if it is not whole. */
static size_t read_header(const Contents *contents, double numbers[3])
{
    char text[MAX_HEADER + 1] = {0};
    memcpy(text, contents->bytes, contents->size < MAX_HEADER ? contents->size : MAX_HEADER);
    const char *at = text + 2;
    for (int i = 0; i < 3; i++) {
        while (is_space(*at)) {
            at++;
        }
        at = scan_number(at, '.', &numbers[i]);
        if (!at || !is_space(*at) || !(fabs(numbers[i]) < 1e18)) {
            return 0;
        }
    }
    return (size_t)(at - text) + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

bool pfm_read(Texels *texels, const Contents *contents, Error *error)
{
    double numbers[3];
    size_t offset = read_header(contents, numbers);
    if (offset == 0) {
        return contents_fail(contents, 2, error, "expected a PFM's width, height and scale");
    }
    if (!texels_set_size(texels, (int64_t)numbers[0], (int64_t)numbers[1], contents->path, error)) {
        return false;
    }
    Bytes file = bytes_of(contents);
    size_t channels = contents->bytes[1] == 'F' ? 3 : 1;
    size_t count = (size_t)texels->width * texels->height;
    if (!bytes_hold(file, offset, 4 * channels * count)) {
        return fail_as_cut_off(texels, contents, error);
    }
    if (!texels_allocate(texels, TEXELS_FLOAT, 0, contents->path, error)) {
        return false;
    }
    float scale = (float)fabs(numbers[2]);
    for (size_t row = texels->height; row-- > 0;) {
        float *rgba = (float *)texels->rgba + 4 * row * texels->width;
        for (size_t column = 0; column < texels->width; column++, offset += 4 * channels) {
            for (size_t i = 0; i < 3; i++) {
                size_t at = offset + 4 * (i % channels);
                uint32_t bits =
                    numbers[2] < 0 ? little_endian_at(file, at, 4) : big_endian_at(file, at, 4);
                memcpy(rgba, &bits, sizeof bits);
                *rgba++ *= scale;
            }
            *rgba++ = 1;
        }
    }
    return true;
}
