#include "tests/support/picture.h"

#include <criterion/criterion.h>
#include <openexr.h>
#include <stdio.h>
#include <string.h>

#include "src/base/arena.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define expect_exr(call) cr_assert_eq(call, EXR_ERR_SUCCESS)

static const char *const CHANNEL_NAMES[] = {"R", "G", "B", "A"};

static Arena pixels;

static void aim_channel(exr_coding_channel_info_t *channel, const char *prefix, Picture *picture,
                        int first_row)
{
    channel->decode_to_ptr = NULL;
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof(float);
    channel->user_pixel_stride = sizeof(float);
    channel->user_line_stride = picture->width * (int)sizeof(float);
    if (strncmp(channel->channel_name, prefix, strlen(prefix)) != 0) {
        return;
    }
    for (int i = RED; i <= ALPHA; i++) {
        if (strcmp(channel->channel_name + strlen(prefix), CHANNEL_NAMES[i]) == 0) {
            channel->decode_to_ptr = (uint8_t *)(picture->planes[i] + first_row * picture->width);
            picture->is_half = channel->data_type == EXR_PIXEL_HALF;
        }
    }
}

/* `first_row` counts from the data window's `top`. Gives the number of rows in the chunk. */
static int read_chunk(exr_context_t context, const char *prefix, int top, int first_row,
                      Picture *picture)
{
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    expect_exr(exr_read_scanline_chunk_info(context, 0, top + first_row, &chunk));
    expect_exr(exr_decoding_initialize(context, 0, &chunk, &pipeline));
    bool is_found = false;
    for (int i = 0; i < pipeline.channel_count; i++) {
        aim_channel(&pipeline.channels[i], prefix, picture, first_row);
        is_found |= pipeline.channels[i].decode_to_ptr != NULL;
    }
    cr_assert(is_found, "the image has no channel %sR", prefix);
    expect_exr(exr_decoding_choose_default_routines(context, 0, &pipeline));
    expect_exr(exr_decoding_run(context, 0, &pipeline));
    exr_decoding_destroy(context, &pipeline);
    return chunk.height;
}

static Picture read_channels(const char *name, const char *prefix)
{
    exr_context_t context = NULL;
    exr_attr_box2i_t window;
    expect_exr(exr_start_read(&context, scratch_path(name), NULL));
    expect_exr(exr_get_data_window(context, 0, &window));

    Picture picture = {.width = window.max.x - window.min.x + 1,
                       .height = window.max.y - window.min.y + 1};
    for (int i = RED; i <= ALPHA; i++) {
        picture.planes[i] = arena_allocate(&pixels, sizeof(float) * picture.width * picture.height);
    }
    for (int y = 0; y < picture.height;) {
        y += read_chunk(context, prefix, window.min.y, y, &picture);
    }
    exr_finish(&context);
    return picture;
}

Picture read_picture(const char *name)
{
    return read_channels(name, "");
}

Picture read_layer(const char *name, const char *layer)
{
    char prefix[64];
    snprintf(prefix, sizeof prefix, "%s.", layer);
    return read_channels(name, prefix);
}

Picture render_picture(const char *scene, const char *options)
{
    scratch_write("picture.scn", scene);
    expect_success(run_render("picture.scn -o picture.exr %s", options));
    return read_picture("picture.exr");
}

float picture_at(const Picture *picture, int x, int y, int channel)
{
    return picture->planes[channel][y * picture->width + x];
}

double picture_mean(const Picture *picture, int channel)
{
    int count = picture->width * picture->height;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += (double)picture->planes[channel][i];
    }
    return sum / count;
}

bool pictures_equal(const Picture *a, const Picture *b)
{
    bool equal = a->width == b->width && a->height == b->height;
    for (int i = RED; equal && i <= ALPHA; i++) {
        equal = memcmp(a->planes[i], b->planes[i], sizeof(float) * a->width * a->height) == 0;
    }
    return equal;
}
