/* WebP, through libwebp. The file is a RIFF container, whose other chunks are read here. */
#include <webp/decode.h>

#include "src/base/shared_library.h"
#include "src/import/image/color_space.h"
#include "src/import/image/exif.h"
#include "src/import/image/texels_formats.h"

#define FUNCTIONS(X) X(WebPDecode) X(WebPGetFeaturesInternal) X(WebPInitDecoderConfigInternal)

static const SharedLibrary LIBRARY = {WEBP_SONAME, "a WebP image", "libwebp",
                                      (const char *const[]){FUNCTIONS(SHARED_NAME) NULL}};

enum { FIRST_CHUNK_AT = 12, CHUNK_HEADER_BYTES = 8 };

/* A chunk is a type, a size, and data that is padded to an even size. Empty if there is none. */
static Bytes find_chunk(Bytes file, const char *type)
{
    for (size_t at = FIRST_CHUNK_AT; at < file.size;) {
        size_t size = little_endian_at(file, at + 4, 4);
        if (bytes_match(file, at, type)) {
            return bytes_part(file, at + CHUNK_HEADER_BYTES, size);
        }
        at += CHUNK_HEADER_BYTES + size + size % 2;
    }
    return (Bytes){0};
}

static bool check_status(VP8StatusCode status, const Contents *contents, Error *error)
{
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
        return fail_as_too_large(contents->path, error);
    }
    return status == VP8_STATUS_OK ||
           contents_fail(contents, FIRST_CHUNK_AT, error, "the WebP is damaged");
}

bool webp_read(Texels *texels, const Contents *contents, Error *error)
{
    struct {
        FUNCTIONS(SHARED_POINTER)
    } library;
    if (!shared_library_load(&LIBRARY, &library, contents->path, error)) {
        return false;
    }
    Bytes file = bytes_of(contents);
    if (!bytes_hold(file, CHUNK_HEADER_BYTES, little_endian_at(file, 4, 4))) {
        return contents_fail(contents, file.size, error, "the WebP is cut off");
    }
    WebPDecoderConfig config = {0};
    WebPBitstreamFeatures *features = &config.input;
    library.WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION);
    VP8StatusCode status =
        library.WebPGetFeaturesInternal(file.start, file.size, features, WEBP_DECODER_ABI_VERSION);
    if (!check_status(status, contents, error)) {
        return false;
    }
    if (features->has_animation) {
        return fail(error, STATUS_BAD_SCENE,
                    "%s: an animated WebP cannot be a texture; save one of its frames",
                    contents->path);
    }
    if (!texels_set_size(texels, features->width, features->height, contents->path, error) ||
        !texels_allocate(texels, TEXELS_U8, 0, contents->path, error)) {
        return false;
    }
    texels->has_alpha = features->has_alpha;
    texels->orientation = exif_orientation(find_chunk(file, "EXIF"));
    declare_icc_profile(texels, find_chunk(file, "ICCP"));

    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){texels->rgba, 4 * features->width,
                                            4 * (size_t)texels->width * texels->height};
    return check_status(library.WebPDecode(file.start, file.size, &config), contents, error);
}
