/* STL, as text or binary. Facet normals are so often zero or wrong that only the order of the
 * corners counts. Each triangle has corners of its own, as in the file. */
#include <string.h>

#include "src/base/log.h"
#include "src/import/cursor.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/mesh_formats.h"

enum {
    COUNT_OFFSET = 80,
    HEADER_BYTES = 84,
    NORMAL_BYTES = 12,
    FACET_BYTES = 50,
    SNIFFED_BYTES = 1024,
    MAX_FACETS = MESH_MAX_VALUES / 3,
};

static size_t declared_size(const Contents *contents)
{
    return HEADER_BYTES + (size_t)FACET_BYTES * contents_u32(contents, COUNT_OFFSET);
}

/* The word "solid" tells nothing, since many binary headers begin with it. But a binary file has a
 * zero byte in its count or its first facets, and a text has none that early. */
static bool is_binary(const Contents *contents)
{
    if (contents->size >= HEADER_BYTES && contents->size == declared_size(contents)) {
        return true;
    }
    size_t sniffed = contents->size < SNIFFED_BYTES ? contents->size : SNIFFED_BYTES;
    bool is_utf16 = (uint8_t)contents->bytes[0] >= 0xFE && (uint8_t)contents->bytes[1] >= 0xFE;
    return memchr(contents->bytes, 0, sniffed) && !is_utf16 && !strstr(contents->bytes, "endfacet");
}

static bool count_facets(const Contents *contents, size_t *count, Error *error)
{
    if (contents->size < HEADER_BYTES) {
        return contents_fail(contents, contents->size, error, "the file is cut off in its header");
    }
    size_t held = (contents->size - HEADER_BYTES) / FACET_BYTES;
    bool ends_with_facet = (contents->size - HEADER_BYTES) % FACET_BYTES == 0;
    *count = contents_u32(contents, COUNT_OFFSET);
    if (*count > held) {
        return contents_fail(
            contents, contents->size, error,
            "the file is cut off: it holds %zu of the %zu triangles that its header declares", held,
            *count);
    }
    /* A program that writes to a pipe cannot go back to fill in the count. */
    if (*count == 0 && ends_with_facet) {
        *count = held;
    }
    if (*count < held) {
        log_warning("%s: byte %zu: ignored the data past what the header declares", contents->path,
                    declared_size(contents));
    }
    return *count <= MAX_FACETS || contents_fail(contents, COUNT_OFFSET, error,
                                                 "the mesh passes the limit of a billion vertices");
}

/* Two conventions keep a colour in the 16 bits after a facet. Materialise's is announced in the
 * header, and VisCAM's sets the top bit. Some exporters fill them all alike with rubbish. */
static bool has_facet_colors(const Contents *contents, size_t count)
{
    bool is_announced = memmem(contents->bytes, COUNT_OFFSET, "COLOR=", strlen("COLOR=")) != NULL;
    const uint8_t *first = (const uint8_t *)contents->bytes + HEADER_BYTES + FACET_BYTES - 2;
    for (size_t i = 1; i < count && (is_announced || first[1] >= 0x80); i++) {
        if (memcmp(first + i * FACET_BYTES, first, 2) != 0) {
            return true;
        }
    }
    return false;
}

static bool read_binary(MeshBuilder *builder, const Contents *contents, Error *error)
{
    size_t count = 0;
    if (!count_facets(contents, &count, error)) {
        return false;
    }
    if (count > 0 && has_facet_colors(contents, count)) {
        log_warning("%s: ignored the facets' colours, which are not supported", contents->path);
    }
    array_reserve(&builder->values[POSITION], 9 * count);
    array_reserve(&builder->indices[POSITION], 3 * count);
    for (size_t corner = 0; corner < 3 * count; corner++) {
        size_t offset =
            HEADER_BYTES + corner / 3 * FACET_BYTES + NORMAL_BYTES + corner % 3 * 3 * sizeof(float);
        float *point = array_extend(&builder->values[POSITION], 3);
        for (size_t axis = 0; axis < 3; axis++) {
            uint32_t bits = contents_u32(contents, offset + axis * sizeof bits);
            memcpy(&point[axis], &bits, sizeof bits);
        }
        if (!is_finite_point(point)) {
            return contents_fail(contents, offset, error, "a vertex is NaN or infinite");
        }
        array_push(&builder->indices[POSITION], (uint32_t)corner);
    }
    return true;
}

typedef struct {
    Cursor cursor;
    MeshBuilder *builder;
    bool in_solid;
    bool has_ended; /* after an `endsolid`, what follows need not be STL */
} TextReader;

static bool read_vertex(TextReader *reader)
{
    MeshBuilder *builder = reader->builder;
    size_t index = mesh_builder_value_count(builder, POSITION);
    if (index == MESH_MAX_VALUES) {
        return cursor_fail(&reader->cursor, "the mesh passes the limit of a billion vertices");
    }
    array_push(&builder->face[POSITION], (uint32_t)index);
    float *point = array_extend(&builder->values[POSITION], 3);
    for (size_t axis = 0; axis < 3; axis++) {
        double number = 0;
        if (!cursor_number(&reader->cursor, &number)) {
            return false;
        }
        point[axis] = (float)number;
    }
    return is_finite_point(point) ||
           cursor_fail(&reader->cursor, "a vertex is NaN, infinite or too large");
}

static bool end_facet(TextReader *reader)
{
    size_t count = reader->builder->face[POSITION].count;
    if (count < 3) {
        return cursor_fail(&reader->cursor, "a facet has %zu vertices, not 3", count);
    }
    const char *limit = mesh_builder_end_face(reader->builder, MESH_NONE);
    return !limit || cursor_fail(&reader->cursor, "%s", limit);
}

static bool check_no_open_facet(const TextReader *reader)
{
    return reader->builder->face[POSITION].count == 0 ||
           cursor_fail(&reader->cursor, "the facet before this line has no 'endfacet'");
}

/* Some programs put a whole facet on one line. The normal is skipped whatever its spelling. */
static void skip_normal(Cursor *cursor)
{
    for (int i = 0; i < 4; i++) {
        if (word_is(cursor_word(cursor), "outer")) {
            return;
        }
    }
}

static bool read_statement(TextReader *reader)
{
    Cursor *cursor = &reader->cursor;
    Word word = cursor_word(cursor);
    if (word_is(word, "vertex")) {
        return read_vertex(reader);
    }
    if (word_is(word, "outer") || word_is(word, "loop") || word_is(word, "endloop")) {
        return true;
    }
    if (word_is(word, "endfacet")) {
        return end_facet(reader);
    }
    if (word_is(word, "facet")) {
        reader->in_solid = true;
        skip_normal(cursor);
        return check_no_open_facet(reader);
    }
    if (word_is(word, "solid") || word_is(word, "endsolid") || word_is(word, "end")) {
        reader->in_solid = word_is(word, "solid");
        reader->has_ended = !reader->in_solid;
        cursor_rest_of_line(cursor);
        return check_no_open_facet(reader);
    }
    if (word_is(word, "color") || (reader->has_ended && !reader->in_solid)) {
        cursor_rest_of_line(cursor);
        return true;
    }
    cursor->at = word.start;
    return cursor_fail_expected(cursor, "an STL keyword such as 'solid', 'facet' or 'vertex'");
}

static bool read_text(MeshBuilder *builder, const Contents *contents, Error *error)
{
    TextReader reader = {.builder = builder};
    Cursor *cursor = &reader.cursor;
    if (!cursor_open(cursor, contents, error)) {
        return false;
    }
    while (*cursor->at != '\0') {
        if (!cursor_line_has_more(cursor)) {
            cursor_next_line(cursor);
        } else if (!read_statement(&reader)) {
            return false;
        }
    }
    if (reader.in_solid) {
        return cursor_fail(cursor, "the file is cut off before 'endsolid'");
    }
    return check_no_open_facet(&reader);
}

bool stl_read(Mesh *mesh, const Contents *contents, Error *error)
{
    MeshBuilder builder = {0};
    bool ok = is_binary(contents) ? read_binary(&builder, contents, error)
                                  : read_text(&builder, contents, error);
    if (ok) {
        mesh_builder_finish(&builder, mesh);
    }
    mesh_builder_free(&builder);
    return ok;
}
