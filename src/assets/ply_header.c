/* Reads a PLY header, and checks what it promises against the size of the file. */
#include "src/assets/ply_header.h"

#include <inttypes.h>
#include <math.h>

#include "src/base/memory.h"

static bool read_type(Text *text, PlyType *type)
{
    static const char *const names[][2] = {
        [PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
        [PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
        [PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
        [PLY_INT64] = {"long", "int64"},      [PLY_UINT64] = {"ulong", "uint64"},
        [PLY_FLOAT32] = {"float", "float32"}, [PLY_FLOAT64] = {"double", "float64"},
    };
    Word word = text_word(text);
    for (*type = 0; *type < COUNT_OF(names); ++*type) {
        if (word_is(word, names[*type][0]) || word_is(word, names[*type][1])) {
            return true;
        }
    }
    text->at = word.start;
    return text_fail_expected(text, "a type such as float or uchar");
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
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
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

static bool read_property(PlyHeader *header, Text *text)
{
    if (header->elements.count == 0) {
        return text_fail(text, "a property comes before any element");
    }
    Text after_list = *text;
    PlyProperty property = {.is_list = word_is(text_word(&after_list), "list")};
    if (property.is_list) {
        *text = after_list;
    }
    if ((property.is_list && !read_type(text, &property.length_type)) ||
        !read_type(text, &property.type)) {
        return false;
    }
    PlyElement *element = &header->elements.items[header->elements.count - 1];
    property.role = role_of(text_word(text), property.is_list);
    if (ply_find_property(element, property.role)) {
        property.role = PLY_IGNORED;
    }
    array_push(&element->properties, property);
    return true;
}

static bool read_element(PlyHeader *header, Text *text)
{
    PlyElement element = {.name = text_word(text)};
    Text before_count = *text;
    double count = 0;
    if (!text_try_number(text, &count) || !(count >= 0 && count < 0x1p63) ||
        count != floor(count)) {
        return text_fail_expected(&before_count, "a count");
    }
    element.count = (uint64_t)count;
    array_push(&header->elements, element);
    return true;
}

static bool read_format(PlyHeader *header, Text *text)
{
    static const char *const names[] = {[PLY_ASCII] = "ascii",
                                        [PLY_LITTLE_ENDIAN] = "binary_little_endian",
                                        [PLY_BIG_ENDIAN] = "binary_big_endian"};
    Word word = text_word(text);
    for (header->encoding = 0; header->encoding < COUNT_OF(names); header->encoding++) {
        if (word_is(word, names[header->encoding])) {
            return true;
        }
    }
    text->at = word.start;
    return text_fail_expected(text, "ascii, binary_little_endian or binary_big_endian");
}

/* Other lines are remarks, which not every exporter starts with "comment". */
static bool read_line(PlyHeader *header, Text *text, Word keyword)
{
    if (word_is(keyword, "format")) {
        return read_format(header, text);
    }
    if (word_is(keyword, "element")) {
        return read_element(header, text);
    }
    if (word_is(keyword, "property")) {
        return read_property(header, text);
    }
    Text remark = *text;
    if (word_is(keyword, "comment") && word_is(text_word(&remark), "TextureFile")) {
        array_push(&header->texture_names, text_rest_of_line(&remark));
    }
    return true;
}

/* Binary data may start with the byte of an LF. After a CR that is data if the header's lines end
 * in a lone CR, as Rhino's do. */
static void skip_last_line_end(Text *text, bool lines_end_in_cr)
{
    while (is_blank(*text->at)) {
        text->at++;
    }
    if (lines_end_in_cr && *text->at == '\r') {
        text->at++;
    } else {
        text_next_line(text);
    }
}

static bool read_lines(PlyHeader *header, Text *text)
{
    if (!word_is(text_word(text), "ply")) {
        return text_fail(text, "the file does not start with 'ply', so it is no PLY file");
    }
    bool has_format = false;
    for (text_next_line(text); *text->at != '\0'; text_next_line(text)) {
        bool lines_end_in_cr = text->at[-1] == '\r';
        Word keyword = text_word(text);
        if (word_is(keyword, "end_header")) {
            if (!has_format) {
                return text_fail(text, "the header has no 'format' line");
            }
            skip_last_line_end(text, lines_end_in_cr);
            return true;
        }
        has_format |= word_is(keyword, "format");
        if (!read_line(header, text, keyword)) {
            return false;
        }
    }
    return text_fail(text, "the header is cut off before 'end_header'");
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

static bool check_counts(const PlyHeader *header, const Text *text)
{
    const Contents *contents = text->contents;
    size_t room = contents->size - (size_t)(text->at - contents->bytes);
    room += header->encoding == PLY_ASCII; /* the last separator may be missing */
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        size_t size = least_record_size(element, header->encoding);
        if (size > 0 && element->count > room / size) {
            Text place = {contents, element->name.start, text->error};
            return text_fail(&place,
                             "the header promises %" PRIu64 " of '%.*s', more than the file "
                             "holds: it is cut off at byte %zu, or the count is wrong",
                             element->count, QUOTED(element->name), contents->size);
        }
        room -= element->count * size;
    }
    return true;
}

bool ply_header_read(PlyHeader *header, Text *text)
{
    return read_lines(header, text) && check_counts(header, text);
}

void ply_header_free(PlyHeader *header)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        array_free(&header->elements.items[i].properties);
    }
    array_free(&header->elements);
    array_free(&header->texture_names);
}
