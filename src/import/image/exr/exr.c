/* EXR, through OpenEXRCore. The image is one layer's data window, at its finest level. A file
 * stores it in chunks, which are bands of scan lines or tiles, and are decoded in parallel. */
#include <openexr.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/import/image/exr/exr_chunk.h"
#include "src/import/image/exr/exr_color.h"
#include "src/import/image/exr/exr_layer.h"
#include "src/import/image/exr/exr_rgba.h"
#include "src/import/image/texels_formats.h"

typedef struct {
    const Contents *contents;
    Error *error;
    Texels *texels;
    exr_context_t file;
    ExrLayer layer;
    exr_attr_box2i_t window;
    exr_compression_t compression;
    bool is_tiled;
    int32_t chunk_width, chunk_height;
    int64_t column_count, chunk_count;
    _Atomic uint64_t damaged_at; /* the offset of a chunk that could not be decoded, or 0 */
} ExrReader;

static bool fail_because(const ExrReader *reader, const char *reason)
{
    return fail(reader->error, STATUS_BAD_SCENE, "%s: %s", reader->contents->path, reason);
}

/* The library would print its own messages. */
static void stay_quiet(exr_const_context_t file, exr_result_t code, const char *message)
{
    (void)file;
    (void)code;
    (void)message;
}

static int64_t read_bytes(exr_const_context_t file, void *user, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)file;
    (void)report;
    const Contents *contents = user;
    if (offset >= contents->size) {
        return 0;
    }
    size = size < contents->size - offset ? size : contents->size - offset;
    memcpy(buffer, contents->bytes + offset, size);
    return (int64_t)size;
}

static int64_t count_bytes(exr_const_context_t file, void *user)
{
    (void)file;
    return (int64_t)((const Contents *)user)->size;
}

static bool open_file(ExrReader *reader)
{
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_quiet;
    settings.user_data = (void *)reader->contents;
    settings.read_fn = read_bytes;
    settings.size_fn = count_bytes;
    if (exr_start_read(&reader->file, reader->contents->path, &settings) != EXR_ERR_SUCCESS) {
        return contents_fail(reader->contents, 0, reader->error,
                             "the EXR's header is cut off or damaged");
    }
    return exr_choose_layer(reader->file, &reader->layer) ||
           fail_because(reader, "a deep EXR cannot be a texture; flatten it first");
}

static bool read_layout(ExrReader *reader)
{
    int part = reader->layer.part;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_get_storage(reader->file, part, &storage);
    exr_get_compression(reader->file, part, &reader->compression);
    exr_get_data_window(reader->file, part, &reader->window);
    int64_t width = (int64_t)reader->window.max.x - reader->window.min.x + 1;
    int64_t height = (int64_t)reader->window.max.y - reader->window.min.y + 1;
    if (!texels_set_size(reader->texels, width, height, reader->contents->path, reader->error)) {
        return false;
    }
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    if (reader->is_tiled) {
        exr_get_tile_sizes(reader->file, part, 0, 0, &reader->chunk_width, &reader->chunk_height);
    } else {
        reader->chunk_width = (int32_t)width;
        exr_get_scanlines_per_chunk(reader->file, part, &reader->chunk_height);
    }
    if (reader->chunk_width < 1 || reader->chunk_height < 1) {
        return fail_because(reader, "the EXR's header is damaged");
    }
    reader->column_count = (width - 1) / reader->chunk_width + 1;
    reader->chunk_count = reader->column_count * ((height - 1) / reader->chunk_height + 1);
    return true;
}

/* Gives the chunk, and the index of its top left texel. */
static bool find_chunk(const ExrReader *reader, int64_t index, exr_chunk_info_t *chunk,
                       size_t *first_texel)
{
    int column = (int)(index % reader->column_count);
    int row = (int)(index / reader->column_count);
    int y = row * reader->chunk_height;
    *first_texel = (size_t)y * reader->texels->width + (size_t)column * reader->chunk_width;
    int part = reader->layer.part;
    exr_result_t result =
        reader->is_tiled
            ? exr_read_tile_chunk_info(reader->file, part, column, row, 0, 0, chunk)
            : exr_read_scanline_chunk_info(reader->file, part, reader->window.min.y + y, chunk);
    return result == EXR_ERR_SUCCESS;
}

static bool is_dwa(exr_compression_t compression)
{
    return compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB;
}

/* The highest possible compression ratio. Deflate's is 1032, and PXR24 and DWA reduce their data
 * before deflating it. */
static uint64_t best_ratio(exr_compression_t compression)
{
    if (compression == EXR_COMPRESSION_NONE) {
        return 1;
    }
    return is_dwa(compression) ? 128 * 1032 : 2 * 1032;
}

static bool check_chunks(const ExrReader *reader)
{
    bool ok = (size_t)reader->chunk_count * sizeof(uint64_t) <= reader->contents->size;
    for (int64_t i = 0; ok && i < reader->chunk_count; i++) {
        exr_chunk_info_t chunk;
        size_t first_texel = 0;
        ok = find_chunk(reader, i, &chunk, &first_texel) &&
             chunk.data_offset + chunk.packed_size <= reader->contents->size &&
             chunk.unpacked_size <= chunk.packed_size * best_ratio(reader->compression);
    }
    return ok || fail(reader->error, STATUS_BAD_SCENE,
                      "%s: byte %zu: the file is cut off or damaged before the end of its %u by %u "
                      "pixels",
                      reader->contents->path, reader->contents->size, reader->texels->width,
                      reader->texels->height);
}

/* check_chunks has found every chunk already. */
static void decode_chunk(void *argument, size_t index)
{
    ExrReader *reader = argument;
    exr_chunk_info_t chunk;
    size_t first_texel = 0;
    if (reader->damaged_at == 0 && find_chunk(reader, (int64_t)index, &chunk, &first_texel) &&
        !exr_chunk_decode(reader->file, &reader->layer, &chunk,
                          (float *)reader->texels->rgba + 4 * first_texel, reader->texels->width)) {
        reader->damaged_at = chunk.data_offset;
    }
}

static bool decode_chunks(ExrReader *reader)
{
    parallel_for((size_t)reader->chunk_count, decode_chunk, reader);
    return reader->damaged_at == 0 || contents_fail(reader->contents, reader->damaged_at,
                                                    reader->error, "the EXR's pixels are damaged");
}

static bool decode(ExrReader *reader)
{
    const ExrLayer *layer = &reader->layer;
    if (layer->is_subsampled) {
        return fail_because(reader, "the EXR's colours are subsampled; save it at full resolution");
    }
    if (!is_dwa(reader->compression) && !layer->has_chroma) {
        return decode_chunks(reader);
    }
    if (layer->part != 0 || !layer->is_main) {
        return fail_because(reader,
                            "an EXR with DWA compression or chroma channels can be read only "
                            "if its first part has R, G and B, or Y; save it with ZIP");
    }
    return exr_rgba_read(reader->texels, reader->window.min.x, reader->window.min.y,
                         reader->contents, reader->error);
}

static void close_file(void *file)
{
    exr_finish(file);
}

bool exr_read(Texels *texels, const Contents *contents, Error *error)
{
    ExrReader reader = {.contents = contents, .error = error, .texels = texels};
    Cleanup cleanup;
    cleanup_push(&cleanup, close_file, &reader.file);
    bool ok = open_file(&reader) && read_layout(&reader) && check_chunks(&reader) &&
              texels_allocate(texels, TEXELS_FLOAT, 0, contents->path, error) && decode(&reader);
    if (ok) {
        texels->has_alpha = reader.layer.channels[3] >= 0;
        texels->is_premultiplied = texels->has_alpha;
        exr_declare_color_space(texels, reader.file, reader.layer.part);
    }
    cleanup_pop(&cleanup);
    return ok;
}
