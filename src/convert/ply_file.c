#include "src/convert/ply_file.h"

#include <endian.h>
#include <string.h>

#include "src/import/mesh/vertex_colors.h"

static const struct {
    Property property;
    size_t width;
    const char *names[3];
} attributes[] = {
    {PROP_POSITIONS, 3, {"x", "y", "z"}},
    {PROP_NORMALS, 3, {"nx", "ny", "nz"}},
    {PROP_UVS, 2, {"u", "v"}},
    {PROP_COLORS, 3, {"red", "green", "blue"}},
};

/* Points that are read from a file can still be given one colour, but a mesh cannot. */
bool ply_holds_property(const Node *node, Property property)
{
    if (property == PROP_COLORS && node_type(node) == NODE_POINTS) {
        return node_vectors(node, PROP_COLORS).count > 1;
    }
    return property == PROP_POSITIONS || property == PROP_FACES || property == PROP_NORMALS ||
           property == PROP_UVS || property == PROP_COLORS;
}

static VectorList list_of(const Node *node, Property property)
{
    return ply_holds_property(node, property) ? node_vectors(node, property) : (VectorList){0};
}

bool ply_is_exact(const Node *node)
{
    VectorList colors = list_of(node, PROP_COLORS);
    if (colors.count > 1 && colors.count != node_vectors(node, PROP_POSITIONS).count) {
        return false;
    }
    float *read = allocate(3 * colors.count + 1, sizeof *read);
    for (size_t i = 0; i < 3 * colors.count; i++) {
        read[i] = (float)colors.numbers[i];
    }
    vertex_colors_to_linear(read, 3 * colors.count, false);
    bool is_exact = true;
    for (size_t i = 0; i < 3 * colors.count; i++) {
        is_exact &= read[i] == (float)colors.numbers[i];
    }
    release(read);
    return is_exact;
}

static void append_word(Text *bytes, uint32_t word)
{
    word = htole32(word);
    memcpy(array_extend(bytes, sizeof word), &word, sizeof word);
}

static void append_float(Text *bytes, float number)
{
    uint32_t word = 0;
    memcpy(&word, &number, sizeof word);
    append_word(bytes, word);
}

static void append_vertices(Text *bytes, const Node *node)
{
    VectorList lists[COUNT_OF(attributes)];
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        lists[i] = list_of(node, attributes[i].property);
    }
    for (size_t vertex = 0; vertex < lists[0].count; vertex++) {
        for (size_t i = 0; i < COUNT_OF(attributes); i++) {
            size_t first = (lists[i].count > 1 ? vertex : 0) * attributes[i].width;
            for (size_t j = 0; lists[i].count > 0 && j < attributes[i].width; j++) {
                append_float(bytes, (float)lists[i].numbers[first + j]);
            }
        }
    }
}

static bool has_large_face(IndexLists faces)
{
    for (size_t i = 0; i < faces.count; i++) {
        if (faces.starts[i + 1] - faces.starts[i] > UINT8_MAX) {
            return true;
        }
    }
    return false;
}

static void append_faces(Text *bytes, IndexLists faces, bool has_wide_counts)
{
    for (size_t i = 0; i < faces.count; i++) {
        uint32_t corners = faces.starts[i + 1] - faces.starts[i];
        if (has_wide_counts) {
            append_word(bytes, corners);
        } else {
            array_push(bytes, (char)corners);
        }
        for (uint32_t j = 0; j < corners; j++) {
            append_word(bytes, faces.indices[faces.starts[i] + j]);
        }
    }
}

Text ply_encode(const Node *node)
{
    IndexLists faces = node_index_lists(node, PROP_FACES);
    bool has_wide_counts = has_large_face(faces);
    Text bytes = {0};
    text_append(&bytes, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n",
                node_vectors(node, PROP_POSITIONS).count);
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        bool is_there = list_of(node, attributes[i].property).count > 0;
        for (size_t j = 0; is_there && j < attributes[i].width; j++) {
            text_append(&bytes, "property float %s\n", attributes[i].names[j]);
        }
    }
    if (faces.count > 0) {
        text_append(&bytes, "element face %zu\nproperty list %s int vertex_indices\n", faces.count,
                    has_wide_counts ? "int" : "uchar");
    }
    text_append(&bytes, "end_header\n");
    append_vertices(&bytes, node);
    append_faces(&bytes, faces, has_wide_counts);
    return bytes;
}
