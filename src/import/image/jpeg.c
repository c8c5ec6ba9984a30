/* JPEG, through libjpeg-turbo. */
#include <setjmp.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/import/image/color_space.h"
#include "src/import/image/exif.h"
#include "src/import/image/jpeg_scans.h"
#include "src/import/image/texels_formats.h"

static const SharedLibrary LIBRARY = {JPEG_SONAME, "a JPEG image", "libjpeg-turbo",
                                      (const char *const[]){JPEG_FUNCTIONS(SHARED_NAME) NULL}};

enum { EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2, MAX_MARKER_BYTES = 0xFFFF };

typedef struct {
    JpegLibrary library;
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    bool is_cut_off;
    JOCTET *profile; /* from malloc */
    unsigned profile_size;
} JpegReader;

static void escape(j_common_ptr jpeg)
{
    JpegReader *reader = jpeg->client_data;
    longjmp(reader->escape, 1);
}

/* libjpeg only warns of lost data, and goes on in grey. The end of the file alone loses nothing if
 * the one scan turns out to be whole, as it is where a writer has left out the last marker. */
static void hear_warning(j_common_ptr jpeg, int level)
{
    (void)level;
    JpegReader *reader = jpeg->client_data;
    int code = jpeg->err->msg_code;
    reader->is_cut_off |= code == JWRN_JPEG_EOF;
    bool is_one_scan = !reader->jpeg.progressive_mode && !reader->jpeg.arith_code &&
                       reader->jpeg.comps_in_scan == reader->jpeg.num_components;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
        code == JWRN_BOGUS_PROGRESSION || (code == JWRN_JPEG_EOF && !is_one_scan)) {
        escape(jpeg);
    }
}

static bool fail_to_decode(const JpegReader *reader, const Contents *contents, Error *error)
{
    const struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    int code = reader->handlers.msg_code;
    if (code == JERR_OUT_OF_MEMORY) {
        return fail_as_too_large(contents->path, error);
    }
    if (reader->is_cut_off || !jpeg->src) {
        return contents_fail(contents, contents->size, error, "the JPEG is cut off");
    }
    char reason[JMSG_LENGTH_MAX];
    reader->handlers.format_message((j_common_ptr)jpeg, reason);
    bool is_valid = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
                    code == JERR_CONVERSION_NOTIMPL || code == JERR_FRACT_SAMPLE_NOTIMPL ||
                    code == JERR_EMPTY_IMAGE;
    return contents_fail(contents, contents->size - jpeg->src->bytes_in_buffer, error, "%s (%s)",
                         is_valid ? "this kind of JPEG cannot be read" : "the JPEG is damaged",
                         reason);
}

/* With Huffman codes, each block of 8 by 8 pixels takes a bit at least. Arithmetic coding has no
 * such bound, and is given one that only a blank image could pass. */
static bool could_hold_pixels(const JpegReader *reader, const Contents *contents)
{
    size_t blocks = (size_t)reader->jpeg.image_width * reader->jpeg.image_height / 64;
    return blocks / (reader->jpeg.arith_code ? 512 : 8) <= contents->size;
}

/* Without a profile for the inks, each is taken to absorb just its own primary. Photoshop began the
 * custom of storing 255 for no ink, and every reader follows it. */
static void cmyk_to_rgb(uint8_t *texels, size_t count)
{
    for (uint8_t *texel = texels; texel < texels + 4 * count; texel += 4) {
        for (int i = 0; i < 3; i++) {
            texel[i] = (uint8_t)((texel[i] * texel[3] + 127) / 255);
        }
        texel[3] = 255;
    }
}

static void read_rows(JpegReader *reader, Texels *texels, const Contents *contents)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    bool is_cmyk = jpeg->num_components == 4;
    jpeg->out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    if (!read_jpeg_scans_at_once(&reader->library, jpeg, bytes_of(contents), texels->rgba)) {
        reader->library.jpeg_start_decompress(jpeg);
        read_jpeg_rows(&reader->library, jpeg, texels->rgba);
    }
    if (is_cmyk) {
        cmyk_to_rgb(texels->rgba, (size_t)texels->width * texels->height);
    }
}

static void read_metadata(JpegReader *reader, Texels *texels)
{
    for (jpeg_saved_marker_ptr marker = reader->jpeg.marker_list; marker; marker = marker->next) {
        Bytes data = {marker->data, marker->data_length};
        if (marker->marker == EXIF_MARKER && bytes_match(data, 0, "Exif")) {
            texels->orientation = exif_orientation(data);
            break;
        }
    }
    reader->library.jpeg_read_icc_profile(&reader->jpeg, &reader->profile, &reader->profile_size);
    declare_icc_profile(texels, (Bytes){reader->profile, reader->profile_size});
}

static bool decode(JpegReader *reader, Texels *texels, const Contents *contents, Error *error)
{
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (setjmp(reader->escape) != 0) {
        return fail_to_decode(reader, contents, error);
    }
    reader->library.jpeg_CreateDecompress(jpeg, JPEG_LIB_VERSION, sizeof *jpeg);
    reader->library.jpeg_mem_src(jpeg, bytes_of(contents).start, contents->size);
    reader->library.jpeg_save_markers(jpeg, EXIF_MARKER, MAX_MARKER_BYTES);
    reader->library.jpeg_save_markers(jpeg, ICC_MARKER, MAX_MARKER_BYTES);
    reader->library.jpeg_read_header(jpeg, TRUE);
    if (!texels_set_size(texels, jpeg->image_width, jpeg->image_height, contents->path, error)) {
        return false;
    }
    if (!could_hold_pixels(reader, contents)) {
        return fail_as_cut_off(texels, contents, error);
    }
    if (!texels_allocate(texels, TEXELS_U8, 0, contents->path, error)) {
        return false;
    }
    read_metadata(reader, texels);
    read_rows(reader, texels, contents);
    return true;
}

static void close_reader(void *argument)
{
    JpegReader *reader = argument;
    reader->library.jpeg_destroy_decompress(&reader->jpeg);
    free(reader->profile);
}

bool jpeg_read(Texels *texels, const Contents *contents, Error *error)
{
    JpegReader reader = {0};
    if (!shared_library_load(&LIBRARY, &reader.library, contents->path, error)) {
        return false;
    }
    reader.jpeg.client_data = &reader;
    reader.jpeg.err = reader.library.jpeg_std_error(&reader.handlers);
    reader.handlers.error_exit = escape;
    reader.handlers.emit_message = hear_warning;
    Cleanup cleanup;
    cleanup_push(&cleanup, close_reader, &reader);
    bool ok = decode(&reader, texels, contents, error);
    cleanup_pop(&cleanup);
    return ok;
}
