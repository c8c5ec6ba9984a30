/* Picks an image's reader, and makes its values safe to render with. */
#include "src/import/image/texels.h"

#include <inttypes.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/import/image/texels_formats.h"

#define LARGEST_HALF 65504.0f

typedef bool Reader(Texels *texels, const Contents *contents, Error *error);

typedef struct {
    size_t offset;
    const char *signature;
    Reader *read;
    const char *refusal; /* what the file is, if there is no reader */
} Format;

/* A format is found by its signature, since many a downloaded ".png" is a JPEG. */
static const Format formats[] = {
    {0, "\x89PNG", .read = png_read},
    {0, "\xFF\xD8\xFF", .read = jpeg_read},
    {8, "WEBP", .read = webp_read},
    {0, "II*", .read = tiff_read},
    {0, "II+", .read = tiff_read},
    {0, "MM", .read = tiff_read},
    {0, "BM", .read = bmp_read},
    {0, "#?", .read = radiance_read},
    {0, "PF", .read = pfm_read},
    {0, "Pf", .read = pfm_read},
    {0, "\x76\x2F\x31\x01", .read = exr_read},
    {0, "GIF8", .refusal = "a GIF image, which cannot be read; save it as a PNG"},
    {0, "DDS ", .refusal = "a DDS image, which cannot be read; save it as a PNG"},
    {0, "8BPS", .refusal = "a Photoshop image, which cannot be read; save it as a PNG"},
    {1, "KTX ", .refusal = "a KTX image, which cannot be read; save it as a PNG"},
    {4, "ftyp", .refusal = "an AVIF or HEIF image, which cannot be read; save it as a PNG"},
};

static bool read_by_content(Texels *texels, const Contents *contents, Error *error)
{
    const char *path = contents->path;
    if (tga_has_header(bytes_of(contents))) {
        return tga_read(texels, contents, error);
    }
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (bytes_match(bytes_of(contents), format->offset, format->signature)) {
            return format->read
                       ? format->read(texels, contents, error)
                       : fail(error, STATUS_BAD_SCENE, "%s: this is %s", path, format->refusal);
        }
    }
    return fail(error, STATUS_BAD_SCENE,
                "%s: not a PNG, JPEG, WebP, TIFF, BMP, TGA, HDR, PFM or EXR image", path);
}

/* An infinite texel is most often a sun that overflowed a half float. It becomes the brightest
 * value rather than a huge one, which would drown the rest and overflow any sum. */
static void repair_floats(float *values, size_t count)
{
    float brightest = LARGEST_HALF;
    bool has_infinity = false;
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] > 0 ? values[i] : 0;
        has_infinity |= values[i] == INFINITY;
        brightest = values[i] > brightest && values[i] < INFINITY ? values[i] : brightest;
    }
    for (size_t i = 0; has_infinity && i < count; i++) {
        values[i] = values[i] < brightest ? values[i] : brightest;
    }
}

static bool has_partial_alpha(const Texels *texels)
{
    size_t count = (size_t)texels->width * texels->height;
    for (size_t i = 3; i < 4 * count; i += 4) {
        float alpha = texel_value(texels, i);
        if (alpha > 0 && alpha < 1) {
            return true;
        }
    }
    return false;
}

static bool finish(Texels *texels, bool was_read)
{
    if (!was_read) {
        texels_free(texels);
        return false;
    }
    if (texels->format == TEXELS_FLOAT) {
        repair_floats(texels->rgba, 4 * (size_t)texels->width * texels->height);
    }
    texels->is_premultiplied = texels->is_premultiplied && has_partial_alpha(texels);
    return true;
}

bool texels_read(Texels *texels, const char *path, Error *error)
{
    *texels = (Texels){0};
    Contents contents;
    if (!contents_read(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &texels->sources);
    bool was_read = read_by_content(texels, &contents, error);
    contents_free(&contents);
    return finish(texels, was_read);
}

bool texels_decode(Texels *texels, const char *bytes, size_t size, const char *name, Error *error)
{
    *texels = (Texels){0};
    const Contents contents = {.path = name, .bytes = (char *)bytes, .size = size};
    return finish(texels, read_by_content(texels, &contents, error));
}

bool texels_set_size(Texels *texels, int64_t width, int64_t height, const char *path, Error *error)
{
    if (width < 1 || height < 1 || width > TEXELS_MAX_SIDE || height > TEXELS_MAX_SIDE) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: the image is %" PRId64 " by %" PRId64
                    " pixels; the limit is 1 to %d a side",
                    path, width, height, TEXELS_MAX_SIDE);
    }
    texels->width = (uint32_t)width;
    texels->height = (uint32_t)height;
    return true;
}

/* The limit is half the memory, since the device needs a copy. */
bool texels_allocate(Texels *texels, TexelFormat format, size_t spare_bytes, const char *path,
                     Error *error)
{
    size_t size = texel_size(format) * texels->width * texels->height + spare_bytes;
    texels->format = format;
    texels->rgba = size < memory_capacity() / 2 ? try_reallocate(NULL, size, 1) : NULL;
    if (!texels->rgba) {
        return fail_as_too_large(path, error);
    }
    ask_for_huge_pages(texels->rgba, size);
    return true;
}

bool fail_as_cut_off(const Texels *texels, const Contents *contents, Error *error)
{
    return contents_fail(contents, contents->size, error,
                         "the file is cut off before the end of its %u by %u pixels", texels->width,
                         texels->height);
}

bool fail_as_too_large(const char *path, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "%s: the image is too large for the memory", path);
}

void texels_free(Texels *texels)
{
    for (size_t i = 0; i < TEXELS_VIEW_COUNT; i++) {
        if (texels->views[i]) {
            release(texels->views[i]->rgba);
            release(texels->views[i]);
        }
    }
    release(texels->rgba);
    release(texels->transform);
    file_records_free(&texels->sources);
    *texels = (Texels){0};
}
