#include "src/import/gltf/buffers.h"

#include "src/import/gltf/meshopt.h"
#include "src/import/gltf/uri.h"

/* Several buffers may name one file, which is read once. */
static bool read_buffer_file(Gltf *gltf, uint32_t index, json_t *buffer, Map *buffer_by_path)
{
    const char *uri = gltf_string(gltf, buffer, "uri", "");
    char *path = gltf_find_file(gltf, uri);
    if (!path) {
        return gltf_fail(gltf, buffer, "uri", "cannot find the buffer '%s'", uri);
    }
    array_push(&gltf->model->companions, path);
    uint32_t earlier = 0;
    if (map_find(buffer_by_path, path, strlen(path), &earlier)) {
        gltf->buffers[index] = gltf->buffers[earlier];
        return true;
    }
    Contents contents;
    if (!contents_read_raw(&contents, path, gltf->error)) {
        gltf->has_failed = true;
        return false;
    }
    array_push(&gltf->temporaries, contents.bytes);
    contents_add_record(&contents, &gltf->model->sources);
    map_put(buffer_by_path, path, strlen(path), index);
    gltf->buffers[index] = (Bytes){(const uint8_t *)contents.bytes, contents.size};
    gltf->input_size += contents.size;
    return true;
}

static void read_buffer(Gltf *gltf, uint32_t index, Map *buffer_by_path)
{
    json_t *buffer = json_array_get(gltf_list(gltf, "buffers"), index);
    const char *uri = gltf_string(gltf, buffer, "uri", NULL);
    Bytes *bytes = &gltf->buffers[index];
    /* A fallback is only for readers that cannot decompress, and is often not supplied. */
    if (gltf_bool(gltf, gltf_meshopt_extension(gltf, buffer), "fallback", false)) {
        return;
    }
    if (!uri) {
        *bytes = index == 0 ? gltf->binary_chunk : (Bytes){0};
    } else if (is_data_uri(uri)) {
        char *decoded = gltf_decode_data_uri(gltf, buffer, &bytes->size);
        array_push(&gltf->temporaries, decoded);
        bytes->bytes = (const uint8_t *)decoded;
    } else {
        read_buffer_file(gltf, index, buffer, buffer_by_path);
    }
    size_t declared = gltf_size(gltf, buffer, "byteLength", 0);
    if (bytes->bytes && declared > bytes->size) {
        gltf_set_error(gltf, buffer, NULL, "%s is cut off: it holds %zu of the %zu bytes declared",
                       uri && !is_data_uri(uri) ? uri : "the buffer", bytes->size, declared);
    }
}

bool gltf_read_buffers(Gltf *gltf)
{
    size_t count = json_array_size(gltf_list(gltf, "buffers"));
    size_t view_count = json_array_size(gltf_list(gltf, "bufferViews"));
    gltf->buffers = gltf_temporary(gltf, count, sizeof(Bytes));
    gltf->decompressed_views = gltf_temporary(gltf, view_count, sizeof(Bytes));
    Map buffer_by_path = {0};
    for (uint32_t i = 0; i < count && !gltf->has_failed; i++) {
        read_buffer(gltf, i, &buffer_by_path);
    }
    map_free(&buffer_by_path);
    return !gltf->has_failed;
}

bool gltf_buffer_range(Gltf *gltf, json_t *object, Bytes *range)
{
    uint32_t index = gltf_index(gltf, object, "buffer", gltf_list(gltf, "buffers"));
    size_t offset = gltf_size(gltf, object, "byteOffset", 0);
    size_t size = gltf_size(gltf, object, "byteLength", 0);
    if (!gltf_require(gltf, object, "buffer") || !gltf_require(gltf, object, "byteLength")) {
        return false;
    }
    Bytes buffer = gltf->buffers[index];
    if (!buffer.bytes) {
        return gltf_fail(gltf, object, "buffer",
                         "this buffer has no data: no URI, and no GLB chunk");
    }
    if (offset + size > buffer.size) {
        return gltf_fail(gltf, object, NULL, "this ends at byte %zu of a buffer that holds %zu",
                         offset + size, buffer.size);
    }
    *range = (Bytes){buffer.bytes + offset, size};
    return true;
}

bool gltf_view_bytes(Gltf *gltf, json_t *object, Bytes *bytes)
{
    json_t *views = gltf_list(gltf, "bufferViews");
    uint32_t index = gltf_index(gltf, object, "bufferView", views);
    if (!gltf_require(gltf, object, "bufferView")) {
        return false;
    }
    json_t *view = json_array_get(views, index);
    json_t *compression = gltf_meshopt_extension(gltf, view);
    if (!compression) {
        return gltf_buffer_range(gltf, view, bytes);
    }
    Bytes *decompressed = &gltf->decompressed_views[index];
    if (!decompressed->bytes && !gltf_decompress_view(gltf, compression, decompressed)) {
        return false;
    }
    *bytes = *decompressed;
    return true;
}
