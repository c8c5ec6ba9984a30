/* Picks an image's reader, and makes its values safe to render with. */
#include "src/import/image/texels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/import/image/texels_formats.h"

#define LARGEST_HALF 65504.0f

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

static bool read_by_suffix(Texels *texels, const char *path, Error *error)
{
    bool is_exr = path_has_suffix(path, ".exr");
    Contents contents;
    if (!(is_exr ? contents_read_raw : contents_read)(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &texels->sources);
    bool ok = (is_exr ? exr_read : stb_read)(texels, &contents, error);
    contents_free(&contents);
    return ok;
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
    return true;
}

bool texels_read(Texels *texels, const char *path, Error *error)
{
    *texels = (Texels){0};
    return finish(texels, read_by_suffix(texels, path, error));
}

bool texels_decode(Texels *texels, const char *bytes, size_t size, const char *name, Error *error)
{
    *texels = (Texels){0};
    const Contents contents = {.path = name, .bytes = (char *)bytes, .size = size};
    return finish(texels, stb_read(texels, &contents, error));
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

void texels_free(Texels *texels)
{
    release(texels->owner);
    file_records_free(&texels->sources);
    *texels = (Texels){0};
}
