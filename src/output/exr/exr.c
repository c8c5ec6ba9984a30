#include "src/output/exr/exr.h"

#include <half.h>
#include <omp.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/base/version.h"
#include "src/output/exr/input.h"
#include "src/output/exr/layout.h"
#include "src/output/exr/staged_stream.h"
#include "src/output/stored/shard_camera.h"
#include "src/output/stored/shard_file.h"

enum { PART = 0, MAX_NAME_BYTES = 255, PIZ_ROWS = 32 };

typedef struct {
    exr_context_t context;
    const Film *film;
    Window window;
    Channel *channels; /* sorted by name, which is how a chunk holds them */
    size_t channel_count;
    _Atomic exr_result_t failure; /* the first, so that a run of calls is judged once, at its end */
} Encoder;

static void check(Encoder *encoder, exr_result_t result)
{
    if (result != EXR_ERR_SUCCESS && encoder->failure == EXR_ERR_SUCCESS) {
        encoder->failure = result;
    }
}

static void list_channels(Encoder *encoder, const Image *image)
{
    FilmSettings settings = image->film->settings;
    if (image->fingerprint.shard.count > 0) {
        settings = shard_channel_settings(&settings);
    }
    encoder->channels = exr_sorted_channels(&settings, &encoder->channel_count);
}

static void add_channels(Encoder *encoder)
{
    for (size_t i = 0; i < encoder->channel_count; i++) {
        const Channel *channel = &encoder->channels[i];
        exr_pixel_type_t type = channel->is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
        check(encoder, exr_add_channel(encoder->context, PART, channel->name, type,
                                       EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
}

static void add_matrix(Encoder *encoder, const char *name, const float numbers[16])
{
    exr_attr_m44f_t matrix;
    memcpy(matrix.m, numbers, sizeof matrix.m);
    check(encoder, exr_attr_set_m44f(encoder->context, PART, name, &matrix));
}

static void add_bins(Encoder *encoder, const BinSettings *bins)
{
    exr_context_t context = encoder->context;
    check(encoder, exr_attr_set_int(context, PART, "bins.count", (int32_t)bins->count));
    check(encoder, exr_attr_set_double(context, PART, "bins.start", bins->start));
    check(encoder, exr_attr_set_double(context, PART, "bins.width", bins->width));
    check(encoder,
          exr_attr_set_string(context, PART, "bins.overflow", bins->clamps ? "clamp" : "drop"));
    check(encoder, exr_attr_set_int(context, PART, "bins.unwarp", bins->unwarps));
}

/* The attributes that --resume and --merge read. */
static void add_stamp(Encoder *encoder, const Image *image)
{
    exr_context_t context = encoder->context;
    FingerprintText fingerprint = fingerprint_format(&image->fingerprint);
    check(encoder, exr_attr_set_string(context, PART, "fingerprint", fingerprint.text));
    if (image->has_converged) {
        check(encoder, exr_attr_set_int(context, PART, "converged", 1));
    }
    if (image->fingerprint.shard.count > 0) {
        char *film = shard_describe_film(image->film);
        check(encoder, exr_attr_set_string(context, PART, SHARD_FILM_ATTRIBUTE, film));
        release(film);
        char *camera = shard_describe_camera(&image->camera);
        check(encoder, exr_attr_set_string(context, PART, SHARD_CAMERA_ATTRIBUTE, camera));
        release(camera);
    }
}

static void add_strings(Encoder *encoder, const char *prefix, const ImageParam *strings,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char name[MAX_NAME_BYTES + 1];
        snprintf(name, sizeof name, "%s%s", prefix, strings[i].name);
        check(encoder, exr_attr_set_string(encoder->context, PART, name, strings[i].value));
    }
}

static void add_attributes(Encoder *encoder, const Image *image)
{
    static const exr_attr_chromaticities_t REC_709 = {0.64f, 0.33f, 0.30f,   0.60f,
                                                      0.15f, 0.06f, 0.3127f, 0.3290f};
    exr_context_t context = encoder->context;
    check(encoder, exr_attr_set_chromaticities(context, PART, "chromaticities", &REC_709));
    check(encoder, exr_attr_set_string(context, PART, "software", RENDER_VERSION));
    check(encoder, exr_attr_set_string(context, PART, "device", image->device_kind));
    check(encoder, exr_attr_set_int(context, PART, "frame", image->frame));
    check(encoder, exr_attr_set_int(context, PART, "samples", (int32_t)image->film->samples));
    /* The format's only integer is signed, and a seed takes all 32 bits. */
    check(encoder, exr_attr_set_double(context, PART, "seed", image->film->settings.seed));
    if (image->film->settings.bins.count > 0) {
        add_bins(encoder, &image->film->settings.bins);
    }
    add_matrix(encoder, "worldToCamera", image->world_to_camera);
    if (image->has_world_to_ndc) {
        add_matrix(encoder, "worldToNDC", image->world_to_ndc);
    }
    add_strings(encoder, "param.", image->params, image->param_count);
    add_strings(encoder, "", image->attributes, image->attribute_count);
    add_stamp(encoder, image);
}

static size_t row_bytes(const Encoder *encoder)
{
    size_t bytes = 0;
    for (size_t i = 0; i < encoder->channel_count; i++) {
        bytes += (size_t)encoder->window.width * (encoder->channels[i].is_half ? 2 : 4);
    }
    return bytes;
}

/* PIZ counts a chunk's bits in an int, and overflows unchecked. ZIPS is slower, but has one row to
 * a chunk and no such count. */
static exr_compression_t choose_compression(const Encoder *encoder)
{
    size_t bytes = PIZ_ROWS * row_bytes(encoder);
    return bytes <= INT32_MAX / 8 ? EXR_COMPRESSION_PIZ : EXR_COMPRESSION_ZIPS;
}

static void write_header(Encoder *encoder, const Image *image)
{
    exr_context_t context = encoder->context;
    const FilmSettings *settings = &image->film->settings;
    exr_attr_box2i_t display = exr_box_of((Window){0, 0, settings->width, settings->height});
    exr_attr_box2i_t data = exr_box_of(encoder->window);
    exr_attr_v2f_t center = {0};
    int part = 0;
    check(encoder, exr_set_longname_support(context, true));
    check(encoder, exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part));
    check(encoder,
          exr_initialize_required_attr(context, PART, &display, &data, 1, &center, 1,
                                       EXR_LINEORDER_INCREASING_Y, choose_compression(encoder)));
    add_channels(encoder);
    add_attributes(encoder, image);
    check(encoder, exr_write_header(context));
}

/* Gives the end of what it has packed. The file is little-endian, as all our machines are. */
static uint8_t *pack_values(uint8_t *packed, const float *values, size_t count, bool is_half)
{
    if (!is_half) {
        return mempcpy(packed, values, count * sizeof *values);
    }
    for (size_t i = 0; i < count; i++) {
        imath_half_bits_t bits = imath_float_to_half(values[i]);
        packed = mempcpy(packed, &bits, sizeof bits);
    }
    return packed;
}

/* One thread's room for a developed row, and for a chunk before it is compressed. */
typedef struct {
    float *row;
    uint8_t *packed;
} Scratch;

/* A chunk is a few rows, and a row is each channel in turn. */
static void pack_chunk(const Encoder *encoder, const exr_chunk_info_t *chunk, Scratch scratch)
{
    float *values = scratch.row;
    uint8_t *packed = scratch.packed;
    int first_row = chunk->start_y - (int)encoder->window.y;
    for (int y = first_row; y < first_row + chunk->height; y++) {
        for (size_t i = 0; i < encoder->channel_count; i++) {
            film_develop_row(encoder->film, &encoder->channels[i], y, values);
            packed = pack_values(packed, values, chunk->width, encoder->channels[i].is_half);
        }
    }
}

/* Of the library's pipeline this runs only the compressor. Its packing stage holds the file's
 * lock, which would leave one thread working, and wants the whole image developed first. */
static void compress_chunk(Encoder *encoder, int first_row, Scratch scratch,
                           exr_encode_pipeline_t *pipeline)
{
    exr_chunk_info_t chunk = {0};
    check(encoder, exr_write_scanline_chunk_info(encoder->context, PART, first_row, &chunk));
    check(encoder, exr_encoding_initialize(encoder->context, PART, &chunk, pipeline));
    check(encoder, exr_encoding_choose_default_routines(encoder->context, PART, pipeline));
    if (encoder->failure) {
        return;
    }
    pack_chunk(encoder, &chunk, scratch);
    pipeline->packed_buffer = scratch.packed;
    pipeline->packed_bytes = chunk.unpacked_size;
    check(encoder, pipeline->compress_fn(pipeline));
    /* Readers treat a chunk of exactly its raw size as uncompressed, but OpenEXRCore's ZIPS leaves
     * such a chunk compressed. */
    if (pipeline->compressed_bytes == chunk.unpacked_size) {
        memcpy(pipeline->compressed_buffer, scratch.packed, chunk.unpacked_size);
    }
    pipeline->packed_buffer = NULL;
}

static void write_chunks(Encoder *encoder)
{
    int height = (int)encoder->window.height;
    int32_t rows = 1;
    check(encoder, exr_get_scanlines_per_chunk(encoder->context, PART, &rows));
    int threads = (int)min_word((height + rows - 1) / rows, omp_get_max_threads());
    size_t chunk_bytes = (size_t)rows * row_bytes(encoder);
    float *developed = allocate((size_t)threads * encoder->window.width, sizeof(float));
    uint8_t *packed = allocate((size_t)threads, chunk_bytes);

#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (int y = 0; y < height; y += rows) {
        size_t thread = (size_t)omp_get_thread_num();
        Scratch scratch = {developed + thread * encoder->window.width,
                           packed + thread * chunk_bytes};
        exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
        compress_chunk(encoder, (int)encoder->window.y + y, scratch, &pipeline);
#pragma omp ordered
        if (!encoder->failure) {
            check(encoder, pipeline.write_fn(&pipeline));
        }
        exr_encoding_destroy(encoder->context, &pipeline);
    }
    release(developed);
    release(packed);
}

static void finish_file(void *argument)
{
    Encoder *encoder = argument;
    check(encoder, exr_finish(&encoder->context));
}

const char *encode_exr(StagedFile *file, const Image *image)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = file;
    setup.write_fn = exr_write_staged;
    setup.error_handler_fn = exr_stay_silent;

    Encoder encoder = {.film = image->film, .window = film_window(&image->film->settings)};
    check(&encoder, exr_start_write(&encoder.context, "image", EXR_WRITE_FILE_DIRECTLY, &setup));
    if (!encoder.failure) {
        Cleanup cleanup;
        cleanup_push(&cleanup, finish_file, &encoder);
        list_channels(&encoder, image);
        write_header(&encoder, image);
        write_chunks(&encoder);
        cleanup_pop(&cleanup);
    }
    release(encoder.channels);
    return encoder.failure ? exr_get_default_error_message(encoder.failure) : NULL;
}

bool read_exr_stamp(const char *path, ImageStamp *stamp)
{
    exr_context_t file = exr_input_open(path);
    if (!file) {
        return false;
    }
    stamp->samples = (uint32_t)exr_input_int(file, "samples", 0);
    stamp->has_converged = exr_input_int(file, "converged", 0);
    bool is_ours =
        fingerprint_parse(&stamp->fingerprint, exr_input_text(file, "fingerprint", "")) &&
        exr_input_is_whole(file, path);
    exr_finish(&file);
    return is_ours;
}
