/* Mitsuba's .serialized meshes. A file is shapes end to end, each a short header and a zlib stream,
 * and then a table of their offsets and their count. All is little-endian. */
#include <math.h>

#include "src/import/inflate.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/model_formats.h"
#include "src/import/rig/affine.h"

enum { MAGIC = 0x041C, HEADER_BYTES = 4, COUNT_BYTES = 4, USUAL_EXPANSION = 4 };
enum { HAS_NORMALS = 1, HAS_UVS = 2, HAS_COLORS = 8, HAS_DOUBLES = 0x2000 };

typedef struct {
    const Contents *file;
    Error *error;
    uint32_t version;
    size_t table;     /* where the offsets start */
    uint32_t count;   /* of shapes */
    size_t start;     /* of the shape that is being read */
    Contents shape;   /* that shape, inflated */
    size_t at;        /* within it */
    bool has_doubles; /* likewise */
    size_t total;     /* inflated so far */
} Reader;

#define reader_fail(reader, ...) \
    contents_fail((reader)->file, (reader)->start, (reader)->error, __VA_ARGS__)

static uint64_t contents_u64(const Contents *contents, size_t offset)
{
    return contents_u32(contents, offset) | (uint64_t)contents_u32(contents, offset + 4) << 32;
}

static size_t offset_bytes(const Reader *reader)
{
    return reader->version == 3 ? 4 : 8;
}

/* Past the last shape, the table's own offset. */
static uint64_t shape_offset(const Reader *reader, uint32_t index)
{
    size_t at = reader->table + index * offset_bytes(reader);
    if (index == 0 || index == reader->count) {
        return index == 0 ? 0 : reader->table;
    }
    return reader->version == 3 ? contents_u32(reader->file, at) : contents_u64(reader->file, at);
}

/* Mitsuba reads a file's first shape without the table, so some writers leave that out. */
static void find_table(Reader *reader)
{
    size_t size = reader->file->size;
    uint32_t count = contents_u32(reader->file, size - COUNT_BYTES);
    size_t table_bytes = count * offset_bytes(reader) + COUNT_BYTES;
    bool has_table =
        count > 0 && table_bytes < size && contents_u32(reader->file, size - table_bytes) == 0;
    reader->count = has_table ? count : 1;
    reader->table = has_table ? size - table_bytes : size;
}

static bool inflate_shape(Reader *reader, size_t end)
{
    const char *packed = reader->file->bytes + reader->start + HEADER_BYTES;
    size_t packed_size = end - reader->start - HEADER_BYTES;
    InflateResult result = INFLATE_FULL;
    for (size_t room = USUAL_EXPANSION * packed_size + 1; result == INFLATE_FULL; room *= 2) {
        if (!contents_reserve(&reader->shape, room, (double)(reader->total + room),
                              reader->error)) {
            return false;
        }
        result = inflate_zlib(reader->shape.bytes, room, &reader->shape.size, packed, packed_size);
    }
    reader->total += reader->shape.size;
    return result == INFLATE_DONE ||
           reader_fail(reader, "the shape's compressed data is cut off or damaged");
}

static float next_number(Reader *reader)
{
    if (reader->has_doubles) {
        uint64_t bits = contents_u64(&reader->shape, reader->at);
        double wide = 0;
        memcpy(&wide, &bits, sizeof wide);
        reader->at += sizeof wide;
        return narrow_to_float(wide);
    }
    uint32_t bits = contents_u32(&reader->shape, reader->at);
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    reader->at += sizeof number;
    return number;
}

/* A number that is not finite becomes 0, and the result is then false. */
static bool read_attribute(Reader *reader, MeshAttribute *attribute, uint32_t count, size_t width)
{
    bool is_finite = true;
    attribute->count = count;
    attribute->values = allocate(count, width * sizeof(float));
    for (size_t i = 0; i < count * width; i++) {
        float number = next_number(reader);
        is_finite &= isfinite(number) != 0;
        attribute->values[i] = isfinite(number) ? number : 0;
    }
    return is_finite;
}

static bool read_vertices(Reader *reader, Mesh *mesh, uint32_t flags, uint32_t count)
{
    if (!read_attribute(reader, &mesh->positions, count, 3)) {
        return reader_fail(reader, "the shape has a vertex that is NaN or too large");
    }
    if (flags & HAS_NORMALS) {
        read_attribute(reader, &mesh->normals, count, 3);
    }
    if (flags & HAS_UVS) {
        read_attribute(reader, &mesh->uvs[0], count, 2);
        for (size_t i = 0; i < count; i++) {
            mesh->uvs[0].values[2 * i + 1] = 1 - mesh->uvs[0].values[2 * i + 1];
        }
    }
    if (flags & HAS_COLORS) {
        read_attribute(reader, &mesh->colors, count, 3);
        for (size_t i = 0; i < 3 * (size_t)count; i++) {
            mesh->colors.values[i] = fmaxf(mesh->colors.values[i], 0);
        }
    }
    return true;
}

static bool read_triangles(Reader *reader, Mesh *mesh, uint32_t count)
{
    mesh->triangle_count = count;
    mesh->positions.indices = allocate(count, 3 * sizeof(uint32_t));
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        uint32_t index = contents_u32(&reader->shape, reader->at + i * sizeof index);
        if (index >= mesh->positions.count) {
            return reader_fail(reader, "a triangle has the index %u, but the shape has %u vertices",
                               index, mesh->positions.count);
        }
        mesh->positions.indices[i] = index;
    }
    return true;
}

static size_t vertex_bytes(uint32_t flags)
{
    size_t numbers = 3u + (flags & HAS_NORMALS ? 3u : 0u) + (flags & HAS_UVS ? 2u : 0u) +
                     (flags & HAS_COLORS ? 3u : 0u);
    return numbers * (flags & HAS_DOUBLES ? sizeof(double) : sizeof(float));
}

/* The flags, from version 4 a name, the two counts, and then the arrays. */
static bool parse_shape(Reader *reader, Model *model, uint32_t index)
{
    const Contents *shape = &reader->shape;
    const size_t flag_bytes = sizeof(uint32_t);
    shape->bytes[shape->size] = '\0';
    bool has_name = reader->version > 3 && shape->size > flag_bytes;
    const char *name = has_name ? shape->bytes + flag_bytes : "";
    size_t counts = flag_bytes + strlen(name) + has_name;
    reader->at = counts + 2 * sizeof(uint64_t);
    if (reader->at > shape->size) {
        return reader_fail(reader, "the shape is cut off");
    }
    uint32_t flags = contents_u32(shape, 0);
    uint64_t vertices = contents_u64(shape, counts);
    uint64_t triangles = contents_u64(shape, counts + sizeof(uint64_t));
    if (vertices > MESH_MAX_VALUES || triangles > MESH_MAX_TRIANGLES ||
        vertices * vertex_bytes(flags) + triangles * 3 * sizeof(uint32_t) >
            shape->size - reader->at) {
        return reader_fail(reader, "the shape is too short for its %llu vertices and %llu faces",
                           (unsigned long long)vertices, (unsigned long long)triangles);
    }
    if (triangles == 0) {
        return true;
    }
    ModelPlacement placement = {.mesh = (uint32_t)model->meshes.count,
                                .part = index + 1,
                                .transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
                                .name = format_text("%s", name)};
    array_push(&model->placements, placement);
    array_push(&model->meshes, (Mesh){0});
    Mesh *mesh = &model->meshes.items[placement.mesh];
    reader->has_doubles = flags & HAS_DOUBLES;
    return read_vertices(reader, mesh, flags, (uint32_t)vertices) &&
           read_triangles(reader, mesh, (uint32_t)triangles);
}

static bool read_shape(Reader *reader, Model *model, uint32_t index)
{
    uint64_t end = shape_offset(reader, index + 1);
    if (end > reader->table || end < reader->start + HEADER_BYTES ||
        contents_u32(reader->file, reader->start) != contents_u32(reader->file, 0)) {
        return contents_fail(reader->file, reader->table, reader->error,
                             "the table of shapes is damaged");
    }
    bool ok = inflate_shape(reader, end) && parse_shape(reader, model, index);
    reader->start = end;
    return ok;
}

bool serialized_read(Model *model, const Contents *contents, Error *error)
{
    Reader reader = {.file = contents, .error = error, .shape = {.path = contents->path}};
    uint32_t header = contents->size >= HEADER_BYTES ? contents_u32(contents, 0) : 0;
    if ((header & 0xFFFF) != MAGIC) {
        return reader_fail(&reader, "this is not one of Mitsuba's serialized meshes");
    }
    reader.version = header >> 16;
    if (reader.version != 3 && reader.version != 4) {
        return reader_fail(&reader, "the format's version is %u, but only 3 and 4 can be read",
                           reader.version);
    }
    find_table(&reader);
    model->shape_count = reader.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < reader.count; i++) {
        ok = read_shape(&reader, model, i);
    }
    contents_free(&reader.shape);
    return ok;
}
