/* Reads a PLY header, and checks what it declares against the size of the file. */
#include "src/import/mesh/ply/ply_header.h"

#include <inttypes.h>
#include <math.h>

#include "src/base/memory.h"

static bool read_type(Cursor *cursor, PlyType *type)
{
    static const char *const names[][2] = {
        [PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
        [PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
        [PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
        [PLY_INT64] = {"long", "int64"},      [PLY_UINT64] = {"ulong", "uint64"},
        [PLY_FLOAT32] = {"float", "float32"}, [PLY_FLOAT64] = {"double", "float64"},
    };
    Word word = cursor_word(cursor);
    for (*type = 0; *type < COUNT_OF(names); ++*type) {
        if (word_is(word, names[*type][0]) || word_is(word, names[*type][1])) {
            return true;
        }
    }
    cursor->at = word.start;
    return cursor_fail_expected(cursor, "a type such as float or uchar");
}

static PlyRole role_of(Word name, bool is_list)
{
    static const char *const names[PLY_IGNORED][4] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_U] = {"u", "s", "texture_u", "texture_s"},
        [PLY_V] = {"v", "t", "texture_v", "texture_t"},
        [PLY_NX] = {"nx", "normal_x"},
        [PLY_NY] = {"ny", "normal_y"},
        [PLY_NZ] = {"nz", "normal_z"},
        [PLY_RED] = {"red", "r", "diffuse_red", "color_0"},
        [PLY_GREEN] = {"green", "g", "diffuse_green", "color_1"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue", "color_2"},
        [PLY_ALPHA] = {"alpha", "a", "diffuse_alpha"},
        [PLY_SH_RED] = {"f_dc_0"},
        [PLY_SH_GREEN] = {"f_dc_1"},
        [PLY_SH_BLUE] = {"f_dc_2"},
        [PLY_MIN_X] = {"min_x"},
        [PLY_MIN_Y] = {"min_y"},
        [PLY_MIN_Z] = {"min_z"},
        [PLY_MIN_R] = {"min_r"},
        [PLY_MIN_G] = {"min_g"},
        [PLY_MIN_B] = {"min_b"},
        [PLY_MAX_X] = {"max_x"},
        [PLY_MAX_Y] = {"max_y"},
        [PLY_MAX_Z] = {"max_z"},
        [PLY_MAX_R] = {"max_r"},
        [PLY_MAX_G] = {"max_g"},
        [PLY_MAX_B] = {"max_b"},
        [PLY_PACKED_POSITION] = {"packed_position"},
        [PLY_PACKED_COLOR] = {"packed_color"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_CORNERS] = {"vertex_indices", "vertex_index"},
        [PLY_CORNER_UVS] = {"texcoord"},
    };
    for (PlyRole role = 0; role < PLY_IGNORED; role++) {
        for (size_t i = 0; i < COUNT_OF(names[role]) && names[role][i]; i++) {
            if (word_is(name, names[role][i]) && is_list == (role >= PLY_CORNERS)) {
                return role;
            }
        }
    }
    return PLY_IGNORED;
}

const PlyProperty *ply_find_property(const PlyElement *element, PlyRole role)
{
    for (size_t i = 0; i < element->properties.count; i++) {
        if (element->properties.items[i].role == role) {
            return &element->properties.items[i];
        }
    }
    return NULL;
}

static bool read_property(PlyHeader *header, Cursor *cursor)
{
    if (header->elements.count == 0) {
        return cursor_fail(cursor, "a property comes before any element");
    }
    Cursor after_list = *cursor;
    PlyProperty property = {.is_list = word_is(cursor_word(&after_list), "list")};
    if (property.is_list) {
        *cursor = after_list;
    }
    if ((property.is_list && !read_type(cursor, &property.length_type)) ||
        !read_type(cursor, &property.type)) {
        return false;
    }
    PlyElement *element = &header->elements.items[header->elements.count - 1];
    property.name = cursor_word(cursor);
    property.role = role_of(property.name, property.is_list);
    if (ply_find_property(element, property.role)) {
        property.role = PLY_IGNORED;
    }
    array_push(&element->properties, property);
    return true;
}

static bool read_element(PlyHeader *header, Cursor *cursor)
{
    PlyElement element = {.name = cursor_word(cursor)};
    Cursor before_count = *cursor;
    double count = 0;
    if (!cursor_try_number(cursor, &count) || !(count >= 0 && count < 0x1p63) ||
        count != floor(count)) {
        return cursor_fail_expected(&before_count, "a count");
    }
    element.count = (uint64_t)count;
    array_push(&header->elements, element);
    return true;
}

static bool read_format(PlyHeader *header, Cursor *cursor)
{
    static const char *const names[] = {[PLY_ASCII] = "ascii",
                                        [PLY_LITTLE_ENDIAN] = "binary_little_endian",
                                        [PLY_BIG_ENDIAN] = "binary_big_endian"};
    Word word = cursor_word(cursor);
    for (header->encoding = 0; header->encoding < COUNT_OF(names); header->encoding++) {
        if (word_is(word, names[header->encoding])) {
            return true;
        }
    }
    cursor->at = word.start;
    return cursor_fail_expected(cursor, "ascii, binary_little_endian or binary_big_endian");
}

/* Other lines are remarks, which not every exporter starts with "comment". */
static bool read_line(PlyHeader *header, Cursor *cursor, Word keyword)
{
    if (word_is(keyword, "format")) {
        return read_format(header, cursor);
    }
    if (word_is(keyword, "element")) {
        return read_element(header, cursor);
    }
    if (word_is(keyword, "property")) {
        return read_property(header, cursor);
    }
    Cursor remark = *cursor;
    if (word_is(keyword, "comment") && word_is(cursor_word(&remark), "TextureFile")) {
        array_push(&header->texture_names, cursor_rest_of_line(&remark));
    }
    return true;
}

/* Binary data may start with the byte of an LF. After a CR that is data if the header's lines end
 * in a lone CR, as Rhino's do. */
static void skip_last_line_end(Cursor *cursor, bool lines_end_in_cr)
{
    while (is_blank(*cursor->at)) {
        cursor->at++;
    }
    if (lines_end_in_cr && *cursor->at == '\r') {
        cursor->at++;
    } else {
        cursor_next_line(cursor);
    }
}

static bool read_lines(PlyHeader *header, Cursor *cursor)
{
    if (!word_is(cursor_word(cursor), "ply")) {
        return cursor_fail(cursor, "the file does not start with 'ply', so it is no PLY file");
    }
    bool has_format = false;
    for (cursor_next_line(cursor); *cursor->at != '\0'; cursor_next_line(cursor)) {
        bool lines_end_in_cr = cursor->at[-1] == '\r';
        Word keyword = cursor_word(cursor);
        if (word_is(keyword, "end_header")) {
            if (!has_format) {
                return cursor_fail(cursor, "the header has no 'format' line");
            }
            skip_last_line_end(cursor, lines_end_in_cr);
            return true;
        }
        has_format |= word_is(keyword, "format");
        if (!read_line(header, cursor, keyword)) {
            return false;
        }
    }
    return cursor_fail(cursor, "the header %s before 'end_header'",
                       cursor_at_end(cursor) ? "is cut off" : "has a zero byte");
}

/* A value in text takes a digit and a separator, and a list may be empty. */
static size_t least_record_size(const PlyElement *element, PlyEncoding encoding)
{
    size_t size = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = &element->properties.items[i];
        PlyType type = property->is_list ? property->length_type : property->type;
        size += encoding == PLY_ASCII ? 2 : ply_type_size(type);
    }
    return size;
}

static bool check_counts(const PlyHeader *header, const Cursor *cursor)
{
    const Contents *contents = cursor->contents;
    size_t room = contents->size - (size_t)(cursor->at - contents->bytes);
    room += header->encoding == PLY_ASCII; /* the last separator may be missing */
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        size_t size = least_record_size(element, header->encoding);
        if (size > 0 && element->count > room / size) {
            Cursor place = {contents, element->name.start, cursor->error};
            return cursor_fail(&place,
                               "the header declares %" PRIu64 " of '%.*s', more than the file "
                               "holds: it is cut off at byte %zu, or the count is wrong",
                               element->count, QUOTED(element->name), contents->size);
        }
        room -= element->count * size;
    }
    return true;
}

bool ply_header_read(PlyHeader *header, Cursor *cursor)
{
    return read_lines(header, cursor) && check_counts(header, cursor);
}

void ply_header_free(PlyHeader *header)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        array_free(&header->elements.items[i].properties);
    }
    array_free(&header->elements);
    array_free(&header->texture_names);
}
