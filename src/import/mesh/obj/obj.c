/* Wavefront OBJ: a statement a line, of which vertices, faces, smoothing groups and materials
 * shape a picture. */
#include <math.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/import/cursor.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/obj/mtl.h"
#include "src/import/mesh/obj/obj_extras.h"
#include "src/import/mesh/obj/obj_parts.h"
#include "src/import/mesh/thin_glass.h"
#include "src/import/mesh/vertex_colors.h"

/* A face may name values that come after it, so only the largest index is checked, at the end. */
typedef struct {
    uint64_t index; /* from 1 */
    const char *place;
} Largest;

typedef struct {
    Cursor cursor;
    MeshBuilder builder;
    MaterialSet materials;
    uint32_t material;
    Largest largest[ATTRIBUTE_COUNT];
    ObjExtras extras;
    ObjParts parts;
    size_t skipped_count; /* of faces with under three corners */
} ObjReader;

static const char *const attribute_names[] = {
    [POSITION] = "vertex", [UV] = "texture coordinate", [NORMAL] = "normal"};

/* Reads the line's numbers, of which there must be `least`, and keeps up to `most`. */
static bool read_numbers(Cursor *cursor, float *numbers, size_t least, size_t most, size_t *count)
{
    for (*count = 0; *count < least || (*count < most && cursor_line_has_more(cursor)); ++*count) {
        double number = 0;
        if (!cursor_number(cursor, &number)) {
            return false;
        }
        numbers[*count] = (float)number;
    }
    return true;
}

static void pad_colors(FloatArray *colors, size_t count)
{
    while (colors->count < count) {
        array_push(colors, VERTEX_COLOR_UNSET);
    }
}

/* x y z, and then a weight that only curves use, or r g b. */
static bool read_vertex(ObjReader *reader)
{
    float numbers[6];
    size_t count = 0;
    if (!read_numbers(&reader->cursor, numbers, 3, COUNT_OF(numbers), &count)) {
        return false;
    }
    if (!is_finite_point(numbers)) {
        return cursor_fail(&reader->cursor, "a vertex is NaN, infinite or too large");
    }
    FloatArray *positions = &reader->builder.values[POSITION];
    if (count == 6) {
        FloatArray *colors = &reader->builder.values[COLOR];
        pad_colors(colors, positions->count);
        memcpy(array_extend(colors, 3), numbers + 3, 3 * sizeof(float));
    }
    memcpy(array_extend(positions, 3), numbers, 3 * sizeof(float));
    return true;
}

static bool read_uv(ObjReader *reader)
{
    float *uv = array_extend(&reader->builder.values[UV], 2);
    uv[1] = 0;
    size_t count = 0;
    return read_numbers(&reader->cursor, uv, 1, 2, &count);
}

static bool read_normal(ObjReader *reader)
{
    size_t count = 0;
    return read_numbers(&reader->cursor, array_extend(&reader->builder.values[NORMAL], 3), 3, 3,
                        &count);
}

/* Gives the end of the digits. A number too long to hold comes out too large to be an index. */
static inline const char *scan_index(const char *at, uint64_t *index)
{
    const char *start = at;
    uint64_t value = 0;
    for (; is_digit(*at); at++) {
        value = 10 * value + (uint64_t)(*at - '0');
    }
    *index = at - start < 20 ? value : UINT64_MAX;
    return at;
}

static inline void add_index(ObjReader *reader, Attribute attribute, uint64_t index,
                             const char *end)
{
    if (index > reader->largest[attribute].index) {
        reader->largest[attribute] = (Largest){index, reader->cursor.at};
    }
    array_push(&reader->builder.face[attribute], index == 0 ? MESH_NONE : (uint32_t)(index - 1));
    reader->cursor.at = end;
}

/* A negative index counts back from the latest value. Some exporters write 0 for a corner that has
 * no normal or texture coordinate. */
static bool read_signed_index(ObjReader *reader, Attribute attribute)
{
    Cursor *cursor = &reader->cursor;
    bool negative = *cursor->at == '-';
    const char *digits = cursor->at + (negative || *cursor->at == '+');
    uint64_t index = 0;
    const char *end = scan_index(digits, &index);
    if (end == digits) {
        return cursor_fail_expected(cursor, "an index");
    }
    size_t count = mesh_builder_value_count(&reader->builder, attribute);
    if (index == 0 ? attribute == POSITION : negative && index > count) {
        Word word = {cursor->at, (size_t)(end - cursor->at)};
        return cursor_fail(cursor,
                           "%s index %.*s is out of range: they count from 1, and %zu precede it",
                           attribute_names[attribute], QUOTED(word), count);
    }
    add_index(reader, attribute, negative && index > 0 ? count + 1 - index : index, end);
    return true;
}

static inline bool read_index(ObjReader *reader, Attribute attribute)
{
    uint64_t index = 0;
    const char *end = scan_index(reader->cursor.at, &index);
    if (index == 0) {
        return read_signed_index(reader, attribute);
    }
    add_index(reader, attribute, index, end);
    return true;
}

/* v, v/vt, v//vn or v/vt/vn. */
static bool read_corner(ObjReader *reader)
{
    Cursor *cursor = &reader->cursor;
    const char *start = cursor->at;
    for (Attribute attribute = POSITION;; attribute++) {
        bool is_left_out = attribute != POSITION && !is_digit(*cursor->at) &&
                           (*cursor->at == '/' || is_word_end(cursor->at));
        if (!is_left_out && !read_index(reader, attribute)) {
            return false;
        }
        if (attribute == NORMAL || *cursor->at != '/') {
            break;
        }
        cursor->at++;
    }
    if (!is_number_end(cursor->at)) {
        cursor->at = start;
        return cursor_fail_expected(cursor, "a corner such as 1, 1/2, 1//3 or 1/2/3");
    }
    return true;
}

/* A face whose corners differ in form, or that has too few, is the mark of a file that was cut off
 * if it also lacks its line end. */
static bool is_whole(const IndexArray *face)
{
    size_t count = face[POSITION].count;
    return count >= 3 && (face[UV].count == 0 || face[UV].count == count) &&
           (face[NORMAL].count == 0 || face[NORMAL].count == count);
}

static bool read_face(ObjReader *reader)
{
    Cursor *cursor = &reader->cursor;
    while (cursor_line_has_more(cursor)) {
        if (!read_corner(reader)) {
            return false;
        }
    }
    if (cursor_at_end(cursor) && !is_whole(reader->builder.face)) {
        return cursor_fail(cursor, "the file is cut off in the middle of a face");
    }
    reader->skipped_count += reader->builder.face[POSITION].count < 3;
    const char *limit = mesh_builder_end_face(&reader->builder, reader->material);
    return !limit || cursor_fail(cursor, "%s", limit);
}

static bool is_keyword(Word word, const char *keyword)
{
    return word.length == strlen(keyword) && memcmp(word.start, keyword, word.length) == 0;
}

static bool read_statement(void *context)
{
    ObjReader *reader = context;
    Word keyword = cursor_word(&reader->cursor);
    if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
        return read_face(reader);
    }
    if (is_keyword(keyword, "v")) {
        return read_vertex(reader);
    }
    if (is_keyword(keyword, "vt")) {
        return read_uv(reader);
    }
    if (is_keyword(keyword, "vn")) {
        return read_normal(reader);
    }
    if (word_is(keyword, "mtllib")) {
        return mtl_read_libraries(&reader->materials, &reader->cursor);
    }
    if (word_is(keyword, "usemtl")) {
        reader->material = mtl_material(&reader->materials, &reader->cursor);
    } else {
        uint32_t triangle_count = (uint32_t)(reader->builder.indices[POSITION].count / 3);
        obj_parts_read(&reader->parts, keyword, &reader->cursor, triangle_count);
        obj_extras_read(&reader->extras, keyword, &reader->cursor, &reader->builder);
    }
    return true;
}

/* Tools that strip a file's normals or texture coordinates often leave the indices, so those are
 * out of range only if the file has some values of the kind. */
static bool check_indices(ObjReader *reader, Attribute attribute)
{
    size_t count = mesh_builder_value_count(&reader->builder, attribute);
    Largest largest = reader->largest[attribute];
    if (count > MESH_MAX_VALUES) {
        return cursor_fail(&reader->cursor,
                           "the mesh has more vertices than the limit of a billion");
    }
    if (largest.index <= count || (count == 0 && attribute != POSITION)) {
        return true;
    }
    reader->cursor.at = largest.place;
    Word index = {largest.place, strspn(largest.place, "+0123456789")};
    return cursor_fail(&reader->cursor, "%s index %.*s is out of range: the file has %zu",
                       attribute_names[attribute], QUOTED(index), count);
}

/* Values that no face refers to belong to no vertex, unless they pair up with a cloud's points. */
static void drop_if_unused(MeshBuilder *builder, Attribute attribute)
{
    bool pairs_up =
        builder->indices[POSITION].count == 0 &&
        mesh_builder_value_count(builder, attribute) == mesh_builder_value_count(builder, POSITION);
    if (builder->indices[attribute].count == 0 && !pairs_up) {
        array_free(&builder->values[attribute]);
    }
}

/* Where there is a texture, the vertices' colours are a coarser copy of it. */
static void tint_by_vertices(Mesh *mesh)
{
    for (size_t i = 0; mesh->colors.values && i < mesh->materials.count; i++) {
        MeshMaterial *material = &mesh->materials.items[i];
        material->tinted_by_vertices = !material->color_map.path;
    }
}

static void finish(ObjReader *reader, Mesh *mesh)
{
    MeshBuilder *builder = &reader->builder;
    drop_if_unused(builder, UV);
    drop_if_unused(builder, NORMAL);
    if (builder->values[COLOR].count > 0) {
        pad_colors(&builder->values[COLOR], builder->values[POSITION].count);
        builder->values[COLOR].count = builder->values[POSITION].count;
    }
    mesh_builder_finish(builder, mesh);
    obj_extras_finish(&reader->extras, &reader->cursor, mesh);
    obj_parts_finish(&reader->parts, mesh);
    const char *path = reader->cursor.contents->path;
    if (reader->skipped_count > 0) {
        log_warning("%s: left out faces that have under three corners: %zu", path,
                    reader->skipped_count);
    }
    mtl_warn(&reader->materials, path);
    tint_by_vertices(mesh);
    make_glass_sheets_thin(mesh);
}

bool obj_read(Mesh *mesh, const Contents *contents, Error *error)
{
    ObjReader reader = {.materials = {.mesh = mesh}, .material = MESH_NONE};
    bool ok = cursor_open(&reader.cursor, contents, error) &&
              cursor_read_lines(&reader.cursor, read_statement, &reader) &&
              check_indices(&reader, POSITION) && check_indices(&reader, UV) &&
              check_indices(&reader, NORMAL);
    if (ok) {
        finish(&reader, mesh);
    }
    mesh_builder_free(&reader.builder);
    obj_extras_free(&reader.extras);
    obj_parts_free(&reader.parts);
    mtl_free(&reader.materials);
    return ok;
}
