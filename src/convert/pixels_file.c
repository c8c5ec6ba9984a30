#include "src/convert/pixels_file.h"

#include <endian.h>
#include <openexr.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/output/deflate.h"
#include "src/output/exr/staged_stream.h"
#include "src/output/png.h"

static bool has_partial_alpha(const Pixels *pixels)
{
    const float *values = pixels->values;
    size_t channels = pixels->channels;
    for (size_t i = channels - 1; channels % 2 == 0 && i < pixels_value_count(pixels);
         i += channels) {
        if (values[i] > 0 && values[i] < 1) {
            return true;
        }
    }
    return false;
}

const char *pixels_file_suffix(const Pixels *pixels)
{
    if (pixels->type != PIXELS_FLOAT) {
        return ".png";
    }
    return has_partial_alpha(pixels) ? NULL : ".exr";
}

/* Each row starts with its filter's type, which is none. */
static uint8_t *png_rows(const Pixels *pixels, size_t row_size)
{
    uint8_t *rows = allocate(pixels->height, 1 + row_size);
    for (size_t y = 0; y < pixels->height; y++) {
        uint8_t *row = rows + y * (1 + row_size) + 1;
        memcpy(row, (const uint8_t *)pixels->values + y * row_size, row_size);
        for (size_t i = 0; pixels->type == PIXELS_U16 && i < row_size; i += 2) {
            uint16_t value = 0;
            memcpy(&value, row + i, sizeof value);
            value = htobe16(value);
            memcpy(row + i, &value, sizeof value);
        }
    }
    return rows;
}

static void write_png(StagedFile *file, const Pixels *pixels)
{
    enum { CHUNK_BYTES = 1 << 30 };
    size_t row_size = pixels_size(pixels) / pixels->height;
    uint8_t *rows = png_rows(pixels, row_size);
    size_t size = 0;
    uint8_t *packed = deflate_in_parallel(rows, pixels->height * (1 + row_size), &size);
    release(rows);
    png_write_header(file, (uint32_t)pixels->width, (uint32_t)pixels->height, pixels->channels,
                     pixels->type == PIXELS_U16 ? 16 : 8);
    for (size_t at = 0; at < size; at += CHUNK_BYTES) {
        png_write_chunk(file, "IDAT", packed + at,
                        size - at < CHUNK_BYTES ? size - at : CHUNK_BYTES);
    }
    png_write_chunk(file, "IEND", "", 0);
    release(packed);
}

enum { PART = 0 };

static void stay_silent(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

/* A letter for each channel. */
static const char *exr_channels(const Pixels *pixels)
{
    static const char *const letters[] = {"Y", "YA", "RGB", "RGBA"};
    return letters[pixels->channels - 1];
}

static exr_result_t write_exr_header(exr_context_t context, const Pixels *pixels)
{
    int part = 0;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    result =
        result ? result
               : exr_initialize_required_attr_simple(context, PART, (int32_t)pixels->width,
                                                     (int32_t)pixels->height, EXR_COMPRESSION_ZIPS);
    for (const char *letter = exr_channels(pixels); !result && *letter; letter++) {
        result = exr_add_channel(context, PART, (char[]){*letter, '\0'}, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    return result ? result : exr_write_header(context);
}

static exr_result_t write_exr_row(exr_context_t context, const Pixels *pixels, size_t y)
{
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_write_scanline_chunk_info(context, PART, (int)y, &chunk);
    result = result ? result : exr_encoding_initialize(context, PART, &chunk, &pipeline);
    const float *row = (const float *)pixels->values + y * pixels->width * pixels->channels;
    const char *letters = exr_channels(pixels);
    for (int i = 0; !result && i < pipeline.channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline.channels[i];
        channel->encode_from_ptr =
            (const uint8_t *)(row + (strchr(letters, channel->channel_name[0]) - letters));
        channel->user_pixel_stride = (int32_t)(pixels->channels * sizeof *row);
        channel->user_line_stride = (int32_t)pixels->width * channel->user_pixel_stride;
    }
    result = result ? result : exr_encoding_choose_default_routines(context, PART, &pipeline);
    result = result ? result : exr_encoding_run(context, PART, &pipeline);
    exr_encoding_destroy(context, &pipeline);
    return result;
}

static exr_result_t write_exr(StagedFile *file, const Pixels *pixels)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = file;
    setup.write_fn = exr_write_staged;
    setup.error_handler_fn = stay_silent;
    exr_context_t context = NULL;
    exr_result_t result = exr_start_write(&context, "pixels", EXR_WRITE_FILE_DIRECTLY, &setup);
    result = result ? result : write_exr_header(context, pixels);
    for (size_t y = 0; !result && y < pixels->height; y++) {
        result = write_exr_row(context, pixels, y);
    }
    exr_result_t finished = exr_finish(&context);
    return result ? result : finished;
}

bool pixels_file_save(const char *path, const Pixels *pixels, Error *error)
{
    StagedFile *file = staged_file_open(path, error);
    if (!file) {
        return false;
    }
    Cleanup cleanup;
    staged_file_push_cleanup(&cleanup, file);
    exr_result_t result = EXR_ERR_SUCCESS;
    if (pixels->type == PIXELS_FLOAT) {
        result = write_exr(file, pixels);
    } else {
        write_png(file, pixels);
    }
    cleanup_dismiss(&cleanup);
    if (result != EXR_ERR_SUCCESS) {
        staged_file_discard(file);
        return fail(error, STATUS_MACHINE, "cannot write '%s': %s", path,
                    exr_get_default_error_message(result));
    }
    return staged_file_commit(file, error);
}
