#include "src/output/jpeg.h"

#include <endian.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

/* This needs stdio.h first. */
#include <jpeglib.h>

#include "src/base/memory.h"
#include "src/base/shared_library.h"
#include "src/film/tonemap.h"

enum { QUALITY = 92 };

/* The stamp is a comment, right after the start marker and the JFIF segment. */
enum { STAMP_OFFSET = 20, COMMENT_MARKER = 0xFF00 | JPEG_COM, END_MARKER = 0xFF00 | JPEG_EOI };

#define FUNCTIONS(X)         \
    X(jpeg_CreateCompress)   \
    X(jpeg_destroy_compress) \
    X(jpeg_finish_compress)  \
    X(jpeg_set_defaults)     \
    X(jpeg_set_quality)      \
    X(jpeg_start_compress)   \
    X(jpeg_std_error)        \
    X(jpeg_write_marker)     \
    X(jpeg_write_scanlines)

typedef struct {
    FUNCTIONS(SHARED_POINTER)
} JpegFunctions;

static const SharedLibrary LIBRARY = {JPEG_SONAME, "a JPEG image", "libjpeg-turbo",
                                      (const char *const[]){FUNCTIONS(SHARED_NAME) NULL}};

typedef struct {
    JpegFunctions library;
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr handlers;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    StagedFile *file;
    JOCTET buffer[16 << 10];
} JpegWriter;

typedef struct {
    Window window;
    int components; /* of the rows that it is given */
    uint8_t *rgb;
} FlatPicture;

bool check_jpeg_library(const char *path, Error *error)
{
    JpegFunctions library;
    return shared_library_load(&LIBRARY, &library, path, error);
}

/* Blends the encoded values, as a viewer or a NeRF's loader does with a PNG. */
static void lay_over_white(void *argument, size_t y, const uint8_t *row, const uint8_t *above)
{
    (void)above;
    const FlatPicture *picture = argument;
    uint8_t *out = picture->rgb + 3 * y * picture->window.width;
    for (size_t x = 0; x < picture->window.width; x++, row += picture->components) {
        int alpha = picture->components == 4 ? row[3] : 255;
        for (int i = 0; i < 3; i++) {
            *out++ = (uint8_t)(255 - ((255 - row[i]) * alpha + 127) / 255);
        }
    }
}

static void escape(j_common_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    longjmp(writer->escape, 1);
}

static void start_buffer(j_compress_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    writer->destination.next_output_byte = writer->buffer;
    writer->destination.free_in_buffer = sizeof writer->buffer;
}

static boolean write_full_buffer(j_compress_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    staged_file_write(writer->file, writer->buffer, sizeof writer->buffer);
    start_buffer(jpeg);
    return TRUE;
}

static void write_last_buffer(j_compress_ptr jpeg)
{
    JpegWriter *writer = jpeg->client_data;
    staged_file_write(writer->file, writer->buffer,
                      sizeof writer->buffer - writer->destination.free_in_buffer);
}

static void set_up(JpegWriter *writer, Window window)
{
    struct jpeg_compress_struct *jpeg = &writer->jpeg;
    writer->library.jpeg_CreateCompress(jpeg, JPEG_LIB_VERSION, sizeof *jpeg);
    writer->destination = (struct jpeg_destination_mgr){.init_destination = start_buffer,
                                                        .empty_output_buffer = write_full_buffer,
                                                        .term_destination = write_last_buffer};
    jpeg->dest = &writer->destination;
    jpeg->image_width = window.width;
    jpeg->image_height = window.height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    writer->library.jpeg_set_defaults(jpeg);
    writer->library.jpeg_set_quality(jpeg, QUALITY, TRUE);
    /* Subsampled chroma would bleed across a render's sharp edges. */
    jpeg->comp_info[0].h_samp_factor = 1;
    jpeg->comp_info[0].v_samp_factor = 1;
}

/* With these settings, only a lack of memory can stop the library. */
static bool compress_picture(JpegWriter *writer, const FlatPicture *picture, const char *comment)
{
    struct jpeg_compress_struct *jpeg = &writer->jpeg;
    if (setjmp(writer->escape) != 0) {
        return false;
    }
    set_up(writer, picture->window);
    writer->library.jpeg_start_compress(jpeg, TRUE);
    writer->library.jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)comment,
                                      (unsigned)strlen(comment));
    for (size_t y = 0; y < picture->window.height; y++) {
        JSAMPROW row = picture->rgb + 3 * y * picture->window.width;
        writer->library.jpeg_write_scanlines(jpeg, &row, 1);
    }
    writer->library.jpeg_finish_compress(jpeg);
    return true;
}

const char *encode_jpeg(StagedFile *file, const Image *image)
{
    JpegWriter writer = {.file = file};
    Error error;
    if (!shared_library_load(&LIBRARY, &writer.library, "", &error)) {
        return "libjpeg-turbo is missing";
    }
    Window window = film_window(&image->film->settings);
    FlatPicture picture = {window, display_channel_count(image->film),
                           reallocate(NULL, (size_t)window.width * window.height, 3)};
    develop_for_display(image->film, lay_over_white, &picture);

    writer.jpeg.client_data = &writer;
    writer.jpeg.err = writer.library.jpeg_std_error(&writer.handlers);
    writer.handlers.error_exit = escape;
    ImageStamp stamp = image_stamp(image);
    StampText comment = stamp_format(&stamp);
    bool is_written = compress_picture(&writer, &picture, comment.text);
    writer.library.jpeg_destroy_compress(&writer.jpeg);
    release(picture.rgb);
    return is_written ? NULL : "out of memory";
}

bool read_jpeg_stamp(const char *path, ImageStamp *stamp)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    uint16_t end = 0;
    struct {
        uint16_t marker;
        uint16_t length; /* which counts itself */
    } comment;
    bool is_ours = read_bytes_at(file, -(long)sizeof end, SEEK_END, &end, sizeof end) &&
                   be16toh(end) == END_MARKER &&
                   read_bytes_at(file, STAMP_OFFSET, SEEK_SET, &comment, sizeof comment) &&
                   be16toh(comment.marker) == COMMENT_MARKER &&
                   stamp_read(stamp, file, be16toh(comment.length) - sizeof comment.length);
    fclose(file);
    return is_ours;
}
