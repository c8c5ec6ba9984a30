/* Goes through a plane of floats for each channel. Given four half channels, OpenEXRCore 3.1
 * reverses them if they are to be interleaved, and crashes if one is to be skipped. */
#include "src/import/image/exr/exr_chunk.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

enum { SPARE_PLANE = 4, PLANE_COUNT }; /* after r, g, b and a: for every unwanted channel */

static size_t plane_of(const ExrLayer *layer, int channel)
{
    size_t plane = 0;
    while (plane < SPARE_PLANE && layer->channels[plane] != channel) {
        plane++;
    }
    return plane;
}

static size_t plane_size(const exr_chunk_info_t *chunk)
{
    return (size_t)chunk->width * (size_t)chunk->height;
}

static void aim_at_planes(exr_decode_pipeline_t *decoder, const ExrLayer *layer, float *planes)
{
    for (int i = 0; i < decoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder->channels[i];
        float *plane = planes + plane_of(layer, i) * plane_size(&decoder->chunk);
        channel->decode_to_ptr = (uint8_t *)plane;
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = (int32_t)sizeof(float) * decoder->chunk.width;
    }
}

static exr_result_t copy_raw(exr_decode_pipeline_t *decoder)
{
    memmove(decoder->unpacked_buffer, decoder->packed_buffer, decoder->chunk.packed_size);
    return EXR_ERR_SUCCESS;
}

static bool run(exr_const_context_t file, int part, exr_decode_pipeline_t *decoder)
{
    if (exr_decoding_choose_default_routines(file, part, decoder) != EXR_ERR_SUCCESS) {
        return false;
    }
    /* A chunk that would not shrink is stored raw, as B44's floats and small tiles are. The
     * library forgets that for B44, and scrambles them. */
    if (decoder->decompress_fn && decoder->chunk.packed_size == decoder->chunk.unpacked_size) {
        decoder->decompress_fn = copy_raw;
    }
    return exr_decoding_run(file, part, decoder) == EXR_ERR_SUCCESS;
}

static void interleave(const ExrLayer *layer, const exr_chunk_info_t *chunk, const float *planes,
                       float *rgba, size_t image_width)
{
    for (size_t i = 0; i < 4; i++) {
        int channel = layer->channels[i];
        const float *value = planes + plane_of(layer, channel) * plane_size(chunk);
        float missing = i == 3 ? 1 : 0;
        for (size_t y = 0; y < (size_t)chunk->height; y++) {
            for (size_t x = 0; x < (size_t)chunk->width; x++, value++) {
                rgba[4 * (y * image_width + x) + i] = channel >= 0 ? *value : missing;
            }
        }
    }
}

bool exr_chunk_decode(exr_const_context_t file, const ExrLayer *layer,
                      const exr_chunk_info_t *chunk, float *rgba, size_t image_width)
{
    /* The planes come first, since running out of memory later would leak the decoder. */
    float *planes = allocate(PLANE_COUNT * plane_size(chunk), sizeof *planes);
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool ok = exr_decoding_initialize(file, layer->part, chunk, &decoder) == EXR_ERR_SUCCESS;
    if (ok) {
        aim_at_planes(&decoder, layer, planes);
        ok = run(file, layer->part, &decoder);
        exr_decoding_destroy(file, &decoder);
    }
    if (ok) {
        interleave(layer, chunk, planes, rgba, image_width);
    }
    release(planes);
    return ok;
}
