/* An image is refused by name, or else has safe texels in every view. */
#include <assert.h>
#include <endian.h>
#include <libdeflate.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/import/gzip.h"
#include "src/import/image/bytes.h"
#include "src/import/image/texels_view.h"
#include "tests/fuzz/fuzz.h"

/* Checking more than this would only slow the search. */
enum { MAX_CHECKED_TEXELS = 1 << 12 };

static void check_values(const Texels *texels)
{
    for (size_t i = 0; i < (size_t)4 * texels->width * texels->height; i++) {
        assert(isfinite(texel_value(texels, i)) && texel_value(texels, i) >= 0);
    }
}

static void check_refusal(const Input *input, const Error *error)
{
    assert(error->status == STATUS_BAD_SCENE);
    assert(strncmp(error->message, input->name, strlen(input->name)) == 0);
}

void fuzz_image(const Input *input)
{
    Texels texels;
    Error error = {0};
    if (!texels_decode(&texels, (const char *)input->bytes, input->size, input->name, &error)) {
        check_refusal(input, &error);
        return;
    }
    assert(texels.width > 0 && texels.height > 0);
    if ((size_t)texels.width * texels.height <= MAX_CHECKED_TEXELS) {
        check_values(&texels);
        check_values(texels_view(&texels, texels_view_steps(&texels, TEXELS_VIEW_COUNT - 1)));
    }
    texels_free(&texels);
}

/* Hardly any change to a PNG would get past its checksums, so it is tried with right ones too. */
void fuzz_png(const Input *input)
{
    fuzz_image(input);
    uint8_t *bytes = memcpy(allocate(input->size, 1), input->bytes, input->size);
    Bytes file = {bytes, input->size};
    for (size_t at = 8; bytes_hold(file, at, 12 + (size_t)big_endian_at(file, at, 4));) {
        size_t covered = 4 + (size_t)big_endian_at(file, at, 4);
        uint32_t checksum = htobe32(libdeflate_crc32(0, bytes + at + 4, covered));
        memcpy(bytes + at + 4 + covered, &checksum, sizeof checksum);
        at += covered + 8;
    }
    fuzz_image(&(Input){input->name, bytes, input->size});
    release(bytes);
}

/* A gzip is refused by name, or else its contents end in a zero. */
void fuzz_gzip(const Input *input)
{
    const char *bytes = (const char *)input->bytes;
    Contents contents = {.path = input->name};
    Error error = {0};
    if (!gzip_has_magic(bytes, input->size)) {
        return;
    }
    if (gzip_decompress(&contents, bytes, input->size, &error)) {
        assert(contents.bytes[contents.size] == '\0');
    } else {
        check_refusal(input, &error);
    }
    contents_free(&contents);
}
