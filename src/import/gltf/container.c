/* Opens a glTF file: splits a GLB into its chunks, and parses the JSON. */
#include "src/base/heap.h"
#include "src/base/printable.h"
#include "src/base/runtime.h"
#include "src/base/text.h"
#include "src/import/gltf/uri.h"

enum { VERSION_OFFSET = 4, LENGTH_OFFSET = 8, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

#define NOT_VERSION_2 "the file is not glTF 2; export it again as that"

static bool is_glb(const Contents *contents)
{
    return strncmp(contents->bytes, "glTF", 4) == 0;
}

static bool has_chunk(const Contents *contents, size_t offset, const char type[4])
{
    return offset + CHUNK_HEADER_BYTES <= contents->size &&
           memcmp(contents->bytes + offset + 4, type, 4) == 0;
}

static bool read_chunk(const Gltf *gltf, size_t offset, Bytes *chunk)
{
    const Contents *contents = gltf->contents;
    *chunk = (Bytes){(const uint8_t *)contents->bytes + offset + CHUNK_HEADER_BYTES,
                     contents_u32(contents, offset)};
    return chunk->size <= contents->size - offset - CHUNK_HEADER_BYTES ||
           contents_fail(contents, offset, gltf->error,
                         "the %.4s chunk declares %zu bytes, more than the file holds",
                         contents->bytes + offset + 4, chunk->size);
}

/* Chunks of other types are skipped. Lengths should include the padding to four bytes, but some
 * exporters leave it out of the length, and others out of the file. */
static bool find_binary_chunk(Gltf *gltf, size_t offset)
{
    const Contents *contents = gltf->contents;
    while (!has_chunk(contents, offset, "BIN")) {
        if (offset % 4 != 0) {
            offset += 4 - offset % 4;
        } else if (offset + CHUNK_HEADER_BYTES <= contents->size) {
            offset += CHUNK_HEADER_BYTES + (size_t)contents_u32(contents, offset);
        } else {
            return true;
        }
    }
    return read_chunk(gltf, offset, &gltf->binary_chunk);
}

static bool read_chunks(Gltf *gltf, Bytes *json)
{
    const Contents *contents = gltf->contents;
    if (contents->size >= HEADER_BYTES && contents_u32(contents, VERSION_OFFSET) != 2) {
        return contents_fail(contents, VERSION_OFFSET, gltf->error, NOT_VERSION_2);
    }
    if (contents->size < HEADER_BYTES || contents_u32(contents, LENGTH_OFFSET) > contents->size) {
        return contents_fail(contents, contents->size, gltf->error,
                             "the file is cut off: it holds less than its header declares");
    }
    if (!has_chunk(contents, HEADER_BYTES, "JSON")) {
        return contents_fail(contents, HEADER_BYTES, gltf->error, "the JSON chunk is missing");
    }
    return read_chunk(gltf, HEADER_BYTES, json) &&
           find_binary_chunk(gltf, HEADER_BYTES + CHUNK_HEADER_BYTES + json->size);
}

/* Takes off a byte order mark, and the zeros that some exporters pad with. */
static Bytes trim(Bytes json)
{
    if (json.size >= 3 && memcmp(json.bytes, "\xEF\xBB\xBF", 3) == 0) {
        json = (Bytes){json.bytes + 3, json.size - 3};
    }
    while (json.size > 0 && json.bytes[json.size - 1] == '\0') {
        json.size--;
    }
    return json;
}

/* JSON must be UTF-8, but exporters on Windows write names in their own code page. As in the other
 * formats, such bytes are taken for Latin-1. */
static Text convert_stray_bytes(Bytes json)
{
    Text text = {0};
    for (size_t i = 0; i < json.size;) {
        uint8_t byte = json.bytes[i];
        size_t size = byte < 0x80 ? 1 : printable_size((const char *)json.bytes + i, json.size - i);
        if (size > 0) {
            memcpy(array_extend(&text, size), json.bytes + i, size);
        } else {
            text_append(&text, "%c%c", 0xC0 | byte >> 6, 0x80 | (byte & 0x3F));
        }
        i += size > 0 ? size : 1;
    }
    return text;
}

static void free_tree(void *owner)
{
    json_decref(*(json_t **)owner);
}

static bool fail_to_parse(const Gltf *gltf, Bytes json, const json_error_t *problem)
{
    const Contents *contents = gltf->contents;
    if (json_error_code(problem) == json_error_out_of_memory || !problem->text[0]) {
        out_of_memory();
    }
    const char *fault = json_error_code(problem) == json_error_premature_end_of_input
                            ? "cut off"
                            : "not well formed";
    if (is_glb(contents)) {
        size_t offset =
            (size_t)((const char *)json.bytes - contents->bytes) + (size_t)problem->position;
        return contents_fail(contents, offset, gltf->error, "the JSON is %s: %s", fault,
                             problem->text);
    }
    return fail(gltf->error, STATUS_BAD_SCENE, "%s:%d: the JSON is %s: %s", contents->path,
                problem->line, fault, problem->text);
}

static json_t *load_json(Bytes json, json_error_t *problem)
{
    const size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    json_t *root = json_loadb((const char *)json.bytes, json.size, flags, problem);
    if (!root && json_error_code(problem) == json_error_invalid_utf8) {
        Text converted = convert_stray_bytes(json);
        root = json_loadb(converted.items, converted.count, flags, problem);
        array_free(&converted);
    }
    return root;
}

/* If the shortened text fails, the whole of it is parsed for the place of the fault. */
static bool parse(Gltf *gltf, Bytes json)
{
    json_t **owner = gltf_temporary(gltf, 1, sizeof *owner);
    heap_set_finalizer(owner, free_tree);
    json_error_t problem = {0};
    Text shortened = gltf_cut_payloads(gltf, json);
    if (shortened.count > 0) {
        *owner = load_json((Bytes){(const uint8_t *)shortened.items, shortened.count}, &problem);
    }
    array_free(&shortened);
    if (!*owner) {
        *owner = load_json(json, &problem);
    }
    gltf->root = *owner;
    return gltf->root || fail_to_parse(gltf, json, &problem);
}

static bool check_top_level(Gltf *gltf)
{
    static const char *const lists[] = {
        "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",  "materials",
        "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures"};
    json_t *asset = gltf_object(gltf, gltf->root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    if (!version || version[0] != '2') {
        return gltf_fail(gltf, gltf->root, "asset.version", NOT_VERSION_2);
    }
    const char *needed = gltf_string(gltf, asset, "minVersion", "2.0");
    if (strcmp(needed, "2.0") != 0) {
        gltf_warn(gltf, "the file needs glTF %.20s; ignored what that adds to 2.0", needed);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        gltf_array_of_objects(gltf, gltf->root, lists[i]);
    }
    return !gltf->has_failed;
}

bool gltf_open(Gltf *gltf, const Contents *contents, Model *model, Error *error)
{
    model->rig = allocate(1, sizeof(Rig));
    /* The limit is half the memory, since the scene that is made of the model needs room too. */
    *gltf = (Gltf){.contents = contents,
                   .error = error,
                   .model = model,
                   .rig = model->rig,
                   .input_size = contents->size,
                   .memory_limit = (double)memory_capacity() / 2};
    Bytes json = {(const uint8_t *)contents->bytes, contents->size};
    return (!is_glb(contents) || read_chunks(gltf, &json)) && parse(gltf, trim(json)) &&
           check_top_level(gltf);
}

void gltf_close(Gltf *gltf)
{
    for (size_t i = 0; i < gltf->temporaries.count; i++) {
        release(gltf->temporaries.items[i]);
    }
    array_free(&gltf->temporaries);
    array_free(&gltf->payloads);
    map_free(&gltf->warnings);
    map_free(&gltf->material_by_use);
}
