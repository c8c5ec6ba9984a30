/* PNG, JPEG, TGA and HDR, through stb_image. */
#include <limits.h>
#include <stb_image.h>
#include <string.h>

#include "src/base/heap.h"
#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/import/image/stb_guard.h"
#include "src/import/image/texels_formats.h"

typedef struct {
    const char *name;
    const char *signature;
    bool (*holds)(const Contents *contents, size_t width, size_t height);
    bool (*is_valid)(const Contents *contents); /* may be NULL */
} Format;

/* The format is found by signature, since many a downloaded ".png" is a JPEG. Only TGA has none. */
static const Format *find_format(const Contents *contents)
{
    static const Format formats[] = {
        {"PNG", "\x89PNG", png_holds, png_is_valid},
        {"JPEG", "\xFF\xD8\xFF", jpeg_holds, jpeg_is_valid},
        {"HDR", "#?R", hdr_holds, NULL},
    };
    static const Format tga = {"TGA", NULL, tga_holds, NULL};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strncmp(contents->bytes, formats[i].signature, strlen(formats[i].signature)) == 0) {
            return &formats[i];
        }
    }
    /* stb_image would take a TGA's name for any of its other formats, and none of those has a 0 or
     * 1 as its second byte. */
    bool is_tga = path_has_suffix(contents->path, ".tga") && contents->size > 1 &&
                  (unsigned char)contents->bytes[1] <= 1;
    return is_tga ? &tga : NULL;
}

static void free_decoded(void *owner)
{
    stbi_image_free(*(void **)owner);
}

/* Each depth has its own call, since the others would convert it with a gamma of 2.2. */
static void decode(Texels *texels, const stbi_uc *bytes, int size)
{
    int width = 0;
    int height = 0;
    int channels = 0;
    /* The library's buffer is kept, since a copy would double the peak memory. */
    void **decoded = allocate(1, sizeof *decoded);
    heap_set_finalizer(decoded, free_decoded);
    if (stbi_is_hdr_from_memory(bytes, size)) {
        texels->format = TEXELS_FLOAT;
        *decoded = stbi_loadf_from_memory(bytes, size, &width, &height, &channels, 4);
    } else if (stbi_is_16_bit_from_memory(bytes, size)) {
        texels->format = TEXELS_U16;
        *decoded = stbi_load_16_from_memory(bytes, size, &width, &height, &channels, 4);
    } else {
        texels->format = TEXELS_U8;
        *decoded = stbi_load_from_memory(bytes, size, &width, &height, &channels, 4);
    }
    texels->has_alpha = channels == 2 || channels == 4;
    texels->owner = decoded;
    texels->rgba = *decoded;
}

static bool fail_as_too_large(const Contents *contents, const Format *format, Error *error)
{
    return fail(error, STATUS_BAD_SCENE,
                "%s: the %s image is too large for the memory, or for the limit of 2 GB",
                contents->path, format->name);
}

static bool fail_as_damaged(const Contents *contents, const Format *format, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "%s: the %s image is cut off or damaged", contents->path,
                format->name);
}

/* The library's other reasons are cryptic, and may be left over from probing another format. */
static bool fail_to_decode(const Contents *contents, const Format *format, Error *error)
{
    const char *reason = stbi_failure_reason();
    if (reason && (strcmp(reason, "outofmem") == 0 || strcmp(reason, "too large") == 0)) {
        return fail_as_too_large(contents, format, error);
    }
    return fail_as_damaged(contents, format, error);
}

/* The library finds that 8-bit texels pass its limit only after unpacking them. It widens 16-bit
 * grey to four channels in a buffer whose size it counts, unchecked, in 32 bits. */
static bool is_too_large(const Texels *texels, const stbi_uc *bytes, int size)
{
    size_t count = (size_t)texels->width * texels->height;
    size_t texel_size = stbi_is_16_bit_from_memory(bytes, size) ? 8 : 4;
    return count > INT_MAX / 4 || count * texel_size > memory_capacity();
}

bool stb_read(Texels *texels, const Contents *contents, Error *error)
{
    const char *path = contents->path;
    const Format *format = find_format(contents);
    if (!format) {
        return fail(error, STATUS_BAD_SCENE, "%s: not a PNG, JPEG, TGA, HDR or EXR image", path);
    }
    if (format->is_valid && !format->is_valid(contents)) {
        return fail_as_damaged(contents, format, error);
    }
    const stbi_uc *bytes = (const stbi_uc *)contents->bytes;
    int width = 0;
    int height = 0;
    if (contents->size > INT_MAX ||
        !stbi_info_from_memory(bytes, (int)contents->size, &width, &height, NULL)) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: the %s header is damaged or unusual, or the image passes the limit of %d "
                    "pixels a side or 2 GB",
                    path, format->name, TEXELS_MAX_SIDE);
    }
    if (!texels_set_size(texels, width, height, path, error)) {
        return false;
    }
    if (!format->holds(contents, texels->width, texels->height)) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: byte %zu: the file is cut off before the end of its %d by %d pixels", path,
                    contents->size, width, height);
    }
    if (is_too_large(texels, bytes, (int)contents->size)) {
        return fail_as_too_large(contents, format, error);
    }
    decode(texels, bytes, (int)contents->size);
    return texels->rgba || fail_to_decode(contents, format, error);
}
