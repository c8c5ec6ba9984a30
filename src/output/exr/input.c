#include "src/output/exr/input.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"

enum { PART = 0 };

void exr_stay_silent(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file;
    (void)code;
    (void)message;
}

exr_context_t exr_input_open(const char *path)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = exr_stay_silent;
    exr_context_t file = NULL;
    return exr_start_read(&file, path, &setup) == EXR_ERR_SUCCESS ? file : NULL;
}

const exr_attribute_t *exr_input_attribute(exr_context_t file, const char *name,
                                           exr_attribute_type_t type)
{
    const exr_attribute_t *found = NULL;
    bool exists = exr_get_attribute_by_name(file, PART, name, &found) == EXR_ERR_SUCCESS;
    return exists && found->type == type ? found : NULL;
}

const char *exr_input_text(exr_context_t file, const char *name, const char *otherwise)
{
    const exr_attribute_t *found = exr_input_attribute(file, name, EXR_ATTR_STRING);
    return found && found->string->str ? found->string->str : otherwise;
}

int exr_input_int(exr_context_t file, const char *name, int otherwise)
{
    const exr_attribute_t *found = exr_input_attribute(file, name, EXR_ATTR_INT);
    return found ? found->i : otherwise;
}

double exr_input_double(exr_context_t file, const char *name, double otherwise)
{
    const exr_attribute_t *found = exr_input_attribute(file, name, EXR_ATTR_DOUBLE);
    return found ? found->d : otherwise;
}

bool exr_input_is_whole(exr_context_t file, const char *path)
{
    struct stat status;
    exr_attr_box2i_t window;
    exr_chunk_info_t last;
    return stat(path, &status) == 0 &&
           exr_get_data_window(file, PART, &window) == EXR_ERR_SUCCESS &&
           exr_read_scanline_chunk_info(file, PART, window.max.y, &last) == EXR_ERR_SUCCESS &&
           last.data_offset + last.packed_size <= (uint64_t)status.st_size;
}

float *exr_input_read_chunk(exr_context_t file, int y, exr_chunk_info_t *chunk)
{
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    if (exr_read_scanline_chunk_info(file, PART, y, chunk) != EXR_ERR_SUCCESS ||
        exr_decoding_initialize(file, PART, chunk, &decoder) != EXR_ERR_SUCCESS) {
        return NULL;
    }
    size_t plane_size = (size_t)chunk->width * (size_t)chunk->height;
    float *planes = try_reallocate(NULL, plane_size * (size_t)decoder.channel_count, sizeof(float));
    if (!planes) {
        exr_decoding_destroy(file, &decoder);
        out_of_memory();
    }
    for (int i = 0; i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        channel->decode_to_ptr = (uint8_t *)(planes + i * plane_size);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = (int32_t)sizeof(float) * chunk->width;
    }
    if (exr_decoding_choose_default_routines(file, PART, &decoder) != EXR_ERR_SUCCESS ||
        exr_decoding_run(file, PART, &decoder) != EXR_ERR_SUCCESS) {
        release(planes);
        planes = NULL;
    }
    exr_decoding_destroy(file, &decoder);
    return planes;
}
