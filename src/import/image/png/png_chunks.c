#include "src/import/image/png/png_chunks.h"

#include <ctype.h>
#include <libdeflate.h>

enum { SIGNATURE_BYTES = 8, HEADER_BYTES = 13 };

/* A chunk is a length, a type, its data and a checksum. */
enum { TYPE_AT = 4, DATA_AT = 8, CHUNK_OVERHEAD = 12 };

static bool is_valid_depth(uint32_t color_type, uint32_t depth)
{
    bool is_packed = depth == 1 || depth == 2 || depth == 4;
    switch (color_type) {
    case 0:
        return is_packed || depth == 8 || depth == 16;
    case PNG_COLOR | PNG_INDEXED:
        return is_packed || depth == 8;
    case PNG_COLOR:
    case PNG_ALPHA:
    case PNG_COLOR | PNG_ALPHA:
        return depth == 8 || depth == 16;
    default:
        return false;
    }
}

static bool read_header(PngChunks *png, Bytes header)
{
    png->width = big_endian_at(header, 0, 4);
    png->height = big_endian_at(header, 4, 4);
    png->depth = byte_at(header, 8);
    png->color_type = byte_at(header, 9);
    png->is_interlaced = byte_at(header, 12) == 1;
    bool has_known_methods = big_endian_at(header, 10, 3) <= 1;
    return header.size == HEADER_BYTES && has_known_methods &&
           is_valid_depth(png->color_type, png->depth);
}

/* NULL unless the chunk is one that is kept as it is. */
static Bytes *place_of(PngChunks *png, Bytes chunk)
{
    const struct {
        const char *type;
        Bytes *place;
    } places[] = {{"PLTE", &png->palette}, {"tRNS", &png->transparency},  {"eXIf", &png->exif},
                  {"cICP", &png->cicp},    {"iCCP", &png->icc},           {"sRGB", &png->srgb},
                  {"gAMA", &png->gamma},   {"cHRM", &png->chromaticities}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (bytes_match(chunk, TYPE_AT, places[i].type)) {
            return places[i].place;
        }
    }
    return NULL;
}

static bool has_its_checksum(Bytes chunk)
{
    size_t checksum_at = chunk.size - 4;
    return libdeflate_crc32(0, chunk.start + TYPE_AT, checksum_at - TYPE_AT) ==
           big_endian_at(chunk, checksum_at, 4);
}

/* Gives NULL, or what is wrong. A capital starts the type of a chunk that the picture needs. */
static const char *take_chunk(PngChunks *png, Bytes chunk)
{
    Bytes data = {chunk.start + DATA_AT, chunk.size - CHUNK_OVERHEAD};
    bool is_critical = !islower(chunk.start[TYPE_AT]);
    if (is_critical && !has_its_checksum(chunk)) {
        return "the PNG is damaged: a chunk does not match its checksum";
    }
    if (bytes_match(chunk, TYPE_AT, "CgBI")) {
        return "this is Apple's variant of PNG, which cannot be read; save it as a standard one";
    }
    if (png->depth == 0) {
        bool is_valid = bytes_match(chunk, TYPE_AT, "IHDR") && read_header(png, data);
        return is_valid ? NULL : "the PNG's header is damaged";
    }
    if (bytes_match(chunk, TYPE_AT, "IDAT")) {
        array_push(&png->data, data);
        png->data_size += data.size;
        return NULL;
    }
    Bytes *place = place_of(png, chunk);
    if (place) {
        *place = data;
    }
    return place || !is_critical ? NULL : "the PNG needs a chunk that is not in the standard";
}

bool png_find_chunks(PngChunks *png, const Contents *contents, Error *error)
{
    Bytes file = bytes_of(contents);
    if (!bytes_match(file, 0, "\x89PNG\r\n\x1A\n")) {
        return contents_fail(contents, 0, error,
                             "the PNG's signature is damaged, as by a change of line ends");
    }
    size_t at = SIGNATURE_BYTES;
    while (!bytes_match(file, at + TYPE_AT, "IEND")) {
        Bytes chunk = bytes_part(file, at, CHUNK_OVERHEAD + (size_t)big_endian_at(file, at, 4));
        const char *fault = chunk.size > 0 ? take_chunk(png, chunk) : "the PNG is cut off";
        if (fault) {
            return contents_fail(contents, at, error, "%s", fault);
        }
        at += chunk.size;
    }
    if (png->color_type & PNG_INDEXED && png->palette.size == 0) {
        return contents_fail(contents, at, error, "the PNG ends without its palette");
    }
    return png->data_size > 0 || contents_fail(contents, at, error, "the PNG ends without pixels");
}
