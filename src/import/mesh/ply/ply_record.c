/* Decodes the values of PLY records. */
#include "src/import/mesh/ply/ply_record.h"

#include <endian.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ply_set_error(const PlyData *data, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const Contents *contents = data->cursor.contents;
    if (data->encoding == PLY_ASCII) {
        cursor_set_error(&(Cursor){contents, data->record_start, data->cursor.error}, "%s",
                         message);
    } else {
        contents_set_error(contents, (size_t)(data->record_start - contents->bytes),
                           data->cursor.error, "%s", message);
    }
}

static size_t bytes_left(const PlyData *data)
{
    return data->cursor.contents->size - (size_t)(data->cursor.at - data->cursor.contents->bytes);
}

bool ply_has_more(PlyData *data)
{
    while (data->encoding == PLY_ASCII && !cursor_line_has_more(&data->cursor) &&
           *data->cursor.at) {
        cursor_next_line(&data->cursor);
    }
    return bytes_left(data) > 0;
}

static uint16_t load_16(const char *bytes, bool big_endian)
{
    uint16_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? be16toh(bits) : le16toh(bits);
}

static uint32_t load_32(const char *bytes, bool big_endian)
{
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? be32toh(bits) : le32toh(bits);
}

static uint64_t load_64(const char *bytes, bool big_endian)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? be64toh(bits) : le64toh(bits);
}

typedef union {
    uint32_t bits_32;
    uint64_t bits_64;
    float float_32;
    double float_64;
} Bits;

static inline double decode(const char *bytes, PlyType type, bool big_endian)
{
    switch (type) {
    case PLY_INT8:
        return (int8_t)*bytes;
    case PLY_UINT8:
        return (uint8_t)*bytes;
    case PLY_INT16:
        return (int16_t)load_16(bytes, big_endian);
    case PLY_UINT16:
        return load_16(bytes, big_endian);
    case PLY_INT32:
        return (int32_t)load_32(bytes, big_endian);
    case PLY_UINT32:
        return load_32(bytes, big_endian);
    case PLY_INT64:
        return (double)(int64_t)load_64(bytes, big_endian);
    case PLY_UINT64:
        return (double)load_64(bytes, big_endian);
    case PLY_FLOAT32:
        return (double)(Bits){.bits_32 = load_32(bytes, big_endian)}.float_32;
    default:
        return (Bits){.bits_64 = load_64(bytes, big_endian)}.float_64;
    }
}

static bool read_text_values(PlyData *data, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        /* A long record may run over several lines. */
        if (!cursor_try_number(&data->cursor, &values[i])) {
            ply_has_more(data);
            if (!cursor_number(&data->cursor, &values[i])) {
                return false;
            }
        }
    }
    return true;
}

static inline bool read_values(PlyData *data, PlyType type, double *values, size_t count)
{
    if (data->encoding == PLY_ASCII) {
        return read_text_values(data, values, count);
    }
    size_t size = ply_type_size(type);
    if (count * size > bytes_left(data)) {
        return ply_fail(data, "the file is cut off: it holds less than its header declares");
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = decode(data->cursor.at + i * size, type, data->encoding == PLY_BIG_ENDIAN);
    }
    data->cursor.at += count * size;
    return true;
}

static bool read_list(PlyData *data, const PlyProperty *property, PlyList *list)
{
    double length = 0;
    if (!read_values(data, property->length_type, &length, 1)) {
        return false;
    }
    if (length > (double)(int64_t)bytes_left(data)) {
        return ply_fail(data, "the file is cut off in a list of %.0f values", length);
    }
    if (!(length >= 0) || length != (double)(int64_t)length) {
        return ply_fail(data, "a list cannot have the length %g", length);
    }
    size_t count = (size_t)(int64_t)length;
    list->count = 0;
    array_reserve(list, count);
    list->count = count;
    return read_values(data, property->type, list->items, count);
}

bool ply_record_read(PlyRecord *record, const PlyElement *element, PlyData *data)
{
    bool is_text = data->encoding == PLY_ASCII;
    if (is_text) {
        ply_has_more(data);
    }
    data->record_start = data->cursor.at;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        bool ok = property->is_list
                      ? read_list(data, property, &record->lists[property->role])
                      : read_values(data, property->type, &record->values[property->role], 1);
        if (!ok) {
            return false;
        }
    }
    if (is_text && cursor_line_has_more(&data->cursor)) {
        return ply_fail(data, "the line's values do not match what the header declares for '%.*s'",
                        QUOTED(element->name));
    }
    return true;
}

static bool is_plain_index_list(const PlyElement *element)
{
    const PlyProperty *list = element->properties.items;
    return element->properties.count == 1 && list->role == PLY_CORNERS &&
           list->length_type == PLY_UINT8 && (list->type == PLY_INT32 || list->type == PLY_UINT32);
}

size_t ply_read_plain_triangles(uint32_t *indices, uint32_t vertex_count, const PlyElement *element,
                                PlyData *data)
{
    enum { RECORD_BYTES = 1 + 3 * sizeof(uint32_t) };
    if (data->encoding != PLY_LITTLE_ENDIAN || !is_plain_index_list(element)) {
        return 0;
    }
    size_t most = bytes_left(data) / RECORD_BYTES;
    most = element->count < most ? element->count : most;
    size_t count = 0;
    for (const char *at = data->cursor.at; count < most; count++, at += RECORD_BYTES) {
        bool is_valid = *at == 3;
        for (size_t i = 0; i < 3; i++) {
            uint32_t index = load_32(at + 1 + i * sizeof index, false);
            is_valid &= index < vertex_count;
            indices[3 * count + i] = index;
        }
        if (!is_valid) {
            break;
        }
    }
    data->cursor.at += count * RECORD_BYTES;
    return count;
}

void ply_record_free(PlyRecord *record)
{
    for (PlyRole role = 0; role < PLY_ROLE_COUNT; role++) {
        array_free(&record->lists[role]);
    }
}
