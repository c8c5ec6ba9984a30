/* The container of a glTF file, and accessors for its JSON. */
#include "src/import/gltf/gltf_document.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "src/base/memory.h"
#include "src/import/companion.h"

enum { VERSION_OFFSET = 4, LENGTH_OFFSET = 8, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static bool read_chunk_size(const Gltf *gltf, size_t offset, const char type[4], size_t *size)
{
    const Contents *contents = gltf->contents;
    if (offset + CHUNK_HEADER_BYTES > contents->size ||
        memcmp(contents->bytes + offset + 4, type, 4) != 0) {
        return contents_fail(contents, offset, gltf->error, "the %.4s chunk is missing", type);
    }
    *size = contents_u32(contents, offset);
    return *size <= contents->size - offset - CHUNK_HEADER_BYTES ||
           contents_fail(contents, offset, gltf->error,
                         "the %.4s chunk declares %zu bytes, more than the file holds", type,
                         *size);
}

static bool read_chunks(Gltf *gltf, size_t *json_size)
{
    const Contents *contents = gltf->contents;
    if (contents->size < HEADER_BYTES || contents_u32(contents, LENGTH_OFFSET) > contents->size) {
        return contents_fail(contents, contents->size, gltf->error,
                             "the file is cut off: it holds less than its header declares");
    }
    if (contents_u32(contents, VERSION_OFFSET) != 2) {
        return contents_fail(contents, VERSION_OFFSET, gltf->error,
                             "the file is not glTF 2; export it again as that");
    }
    if (!read_chunk_size(gltf, HEADER_BYTES, "JSON", json_size)) {
        return false;
    }
    gltf->json_start = HEADER_BYTES + CHUNK_HEADER_BYTES;
    size_t next = gltf->json_start + (*json_size + 3) / 4 * 4;
    return next >= contents_u32(contents, LENGTH_OFFSET) ||
           read_chunk_size(gltf, next, "BIN", &gltf->binary_size);
}

bool gltf_open(Gltf *gltf, Contents *contents, Error *error)
{
    *gltf = (Gltf){.contents = contents,
                   .error = error,
                   .is_binary = strncmp(contents->bytes, "glTF", 4) == 0};
    size_t size = contents->size;
    if (gltf->is_binary && !read_chunks(gltf, &size)) {
        return false;
    }
    Json place = {0};
    const char *problem =
        json_parse(&gltf->root, contents->bytes + gltf->json_start, size, &place.offset);
    if (problem) {
        return gltf_fail(gltf, &place, "%s", problem);
    }
    return json_string(json_member(&gltf->root, "asset"), "version", "")[0] == '2' ||
           gltf_fail(gltf, &gltf->root, "the file is not glTF 2; export it again as that");
}

const Json *gltf_item(const Gltf *gltf, const char *list, double index)
{
    return json_item(json_member(&gltf->root, list), index);
}

const Json *gltf_follow(const Gltf *gltf, const Json *object, const char *key, const char *list)
{
    return gltf_item(gltf, list, json_number(object, key, -1));
}

const Json *gltf_extension(const Json *object, const char *name)
{
    return json_member(json_member(object, "extensions"), name);
}

double gltf_label_index(const char *label, char mark)
{
    const char *at = strchr(label, mark);
    return at ? (double)strtoul(at + 1, NULL, 10) : -1;
}

size_t gltf_component_size(const Json *accessor)
{
    double type = json_number(accessor, "componentType", 0);
    if (type == GLTF_BYTE || type == GLTF_UNSIGNED_BYTE) {
        return 1;
    }
    if (type == GLTF_SHORT || type == GLTF_UNSIGNED_SHORT) {
        return 2;
    }
    return type == GLTF_UNSIGNED_INT || type == GLTF_FLOAT ? 4 : 0;
}

double gltf_corner_count(const Gltf *gltf, const Json *primitive)
{
    const Json *indices = gltf_follow(gltf, primitive, "indices", "accessors");
    const Json *positions =
        gltf_follow(gltf, json_member(primitive, "attributes"), "POSITION", "accessors");
    return json_number(indices ? indices : positions, "count", 0);
}

/* Not every exporter escapes its names, so one with a '%' may also be meant as it stands. */
char *gltf_find_file(FileRecords *sources, const char *owner, const char *uri)
{
    char *name = allocate(strlen(uri) + 1, 1);
    size_t length = 0;
    for (const char *at = uri; *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            name[length++] = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            name[length++] = *at;
        }
    }
    char *path = companion_find(sources, owner, (Word){name, length});
    release(name);
    return path ? path : companion_find(sources, owner, (Word){uri, strlen(uri)});
}

void gltf_set_error(const Gltf *gltf, const Json *place, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const Contents *contents = gltf->contents;
    size_t offset = gltf->json_start + (place ? place->offset : 0);
    if (gltf->is_binary) {
        contents_set_error(contents, offset, gltf->error, "%s", message);
    } else {
        cursor_set_error(&(Cursor){contents, contents->bytes + offset, gltf->error}, "%s", message);
    }
}
