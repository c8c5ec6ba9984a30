/* Stanford PLY: makes a mesh of the elements "vertex", "face" and "tristrips", in whatever order
 * they come, and skips any others but the chunks of compressed splats. */
#include "kernels/math/color.h"
#include "src/base/log.h"
#include "src/import/companion.h"
#include "src/import/mesh/mesh_builder.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/ply/ply_chunks.h"
#include "src/import/mesh/ply/ply_omissions.h"
#include "src/import/mesh/ply/ply_record.h"

typedef struct {
    PlyHeader header;
    PlyData data;
    PlyRecord record;
    MeshBuilder builder;
    const PlyElement *vertices;
    const PlyElement *chunk_element; /* NULL unless the vertices are packed */
    ARRAY(PlyChunk) chunks;
    bool vertices_have[ATTRIBUTE_COUNT];
    bool faces_have_colors;
    bool has_harmonics;     /* the vertices' colours are those of Gaussian splats */
    double opaque_alpha;    /* in the element being read; 0 if that has no alpha */
    bool has_partial_alpha; /* an alpha of 0 does not count, since it often stands for none */
} PlyReader;

static const PlyRole first_roles[ATTRIBUTE_COUNT] = {
    [POSITION] = PLY_X, [UV] = PLY_U, [NORMAL] = PLY_NX, [COLOR] = PLY_RED};

static bool has_attribute(const PlyElement *element, Attribute attribute)
{
    for (size_t i = 0; i < attribute_width(attribute); i++) {
        if (!ply_find_property(element, first_roles[attribute] + i)) {
            return false;
        }
    }
    return true;
}

static inline const float *add_value(PlyReader *reader, Attribute attribute)
{
    size_t width = attribute_width(attribute);
    float *value = array_extend(&reader->builder.values[attribute], width);
    for (size_t i = 0; i < width; i++) {
        value[i] = (float)reader->record.values[first_roles[attribute] + i];
    }
    return value;
}

static inline void note_alpha(PlyReader *reader)
{
    double alpha = reader->record.values[PLY_ALPHA];
    reader->has_partial_alpha |= alpha > 0 && alpha < reader->opaque_alpha;
}

static bool add_vertex(PlyReader *reader)
{
    note_alpha(reader);
    if (reader->has_harmonics) {
        memcpy(&reader->record.values[PLY_RED], &reader->record.values[PLY_SH_RED],
               3 * sizeof(double));
    }
    for (Attribute attribute = UV; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (reader->vertices_have[attribute]) {
            add_value(reader, attribute);
        }
    }
    return is_finite_point(add_value(reader, POSITION)) ||
           ply_fail(&reader->data, "a vertex is NaN, infinite or too large");
}

static bool add_chunk(PlyReader *reader)
{
    array_push(&reader->chunks, ply_chunk_of(&reader->record, reader->chunk_element));
    return true;
}

static bool add_packed_vertex(PlyReader *reader)
{
    size_t chunk = mesh_builder_value_count(&reader->builder, POSITION) / PLY_CHUNK_VERTICES;
    if (chunk >= reader->chunks.count) {
        return ply_fail(&reader->data, "no 'chunk' before this packed vertex has its ranges");
    }
    ply_chunk_unpack(&reader->chunks.items[chunk], &reader->record);
    return add_vertex(reader);
}

static inline bool add_corners(PlyReader *reader, const double *indices, size_t count)
{
    uint32_t vertex_count = (uint32_t)reader->vertices->count;
    uint32_t *corners = array_extend(&reader->builder.face[POSITION], count);
    for (size_t i = 0; i < count; i++) {
        if (!(indices[i] >= 0 && indices[i] < vertex_count) || indices[i] != (uint32_t)indices[i]) {
            return ply_fail(&reader->data,
                            "vertex index %.15g is out of range: the file has %u, counted from 0",
                            indices[i], vertex_count);
        }
        corners[i] = (uint32_t)indices[i];
    }
    return true;
}

static bool end_face(PlyReader *reader)
{
    double texture = reader->record.values[PLY_TEXTURE_NUMBER];
    bool has_texture = texture >= 0 && texture < (uint32_t)reader->header.texture_names.count;
    const char *limit =
        mesh_builder_end_face(&reader->builder, has_texture ? (uint32_t)texture : MESH_NONE);
    return !limit || ply_fail(&reader->data, "%s", limit);
}

static void add_corner_uvs(MeshBuilder *builder, const PlyList *uvs)
{
    for (size_t i = 0; i < uvs->count; i += 2) {
        array_push(&builder->face[UV], (uint32_t)mesh_builder_value_count(builder, UV));
        array_push(&builder->values[UV], (float)uvs->items[i]);
        array_push(&builder->values[UV], (float)uvs->items[i + 1]);
    }
}

static void add_face_color(PlyReader *reader)
{
    IndexArray *face = reader->builder.face;
    while (face[COLOR].count < face[POSITION].count) {
        array_push(&face[COLOR], (uint32_t)mesh_builder_value_count(&reader->builder, COLOR));
    }
    add_value(reader, COLOR);
    note_alpha(reader);
}

static bool add_face(PlyReader *reader)
{
    const PlyList *corners = &reader->record.lists[PLY_CORNERS];
    const PlyList *uvs = &reader->record.lists[PLY_CORNER_UVS];
    if (corners->count < 3) {
        return true;
    }
    if (!add_corners(reader, corners->items, corners->count)) {
        return false;
    }
    if (uvs->count == 2 * corners->count && !reader->vertices_have[UV]) {
        add_corner_uvs(&reader->builder, uvs);
    }
    if (reader->faces_have_colors) {
        add_face_color(reader);
    }
    return end_face(reader);
}

/* Each index makes a triangle with the two before it, wound the other way every other time. An
 * index of -1 starts a new strip. */
static bool add_strips(PlyReader *reader)
{
    const PlyList *strips = &reader->record.lists[PLY_CORNERS];
    size_t length = 0;
    for (size_t i = 0; i < strips->count; i++) {
        length = strips->items[i] == -1 ? 0 : length + 1;
        if (length < 3) {
            continue;
        }
        const double *first = &strips->items[i - 2];
        size_t flip = length % 2 == 0;
        double triangle[] = {first[flip], first[1 - flip], first[2]};
        if (!add_corners(reader, triangle, 3) || !end_face(reader)) {
            return false;
        }
    }
    return true;
}

static bool add_nothing(PlyReader *reader)
{
    (void)reader;
    return true;
}

static inline bool read_records(PlyReader *reader, const PlyElement *element, uint64_t count,
                                bool (*add)(PlyReader *))
{
    for (uint64_t i = 0; i < count && element->properties.count > 0; i++) {
        if (!ply_record_read(&reader->record, element, &reader->data) || !add(reader)) {
            return false;
        }
    }
    return true;
}

static bool fail_at_element(PlyReader *reader, const PlyElement *element, const char *problem)
{
    reader->data.cursor.at = element->name.start;
    return cursor_fail(&reader->data.cursor, "the element '%.*s' %s", QUOTED(element->name),
                       problem);
}

static bool read_vertices(PlyReader *reader)
{
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (reader->vertices_have[attribute]) {
            array_reserve(&reader->builder.values[attribute],
                          reader->vertices->count * attribute_width(attribute));
        }
    }
    const PlyElement *vertices = reader->vertices;
    return reader->chunk_element
               ? read_records(reader, vertices, vertices->count, add_packed_vertex)
               : read_records(reader, vertices, vertices->count, add_vertex);
}

static bool read_faces(PlyReader *reader, const PlyElement *faces)
{
    reader->faces_have_colors = has_attribute(faces, COLOR) && !reader->vertices_have[COLOR];
    IndexArray *indices = &reader->builder.indices[POSITION];
    array_reserve(indices, 3 * faces->count);
    size_t done = 0;
    if (indices->count == 0 && reader->header.texture_names.count == 0) {
        done = ply_read_plain_triangles(indices->items, (uint32_t)reader->vertices->count, faces,
                                        &reader->data);
        indices->count = 3 * done;
    }
    return read_records(reader, faces, faces->count - done, add_face);
}

static bool read_element(PlyReader *reader, const PlyElement *element)
{
    ply_record_free(&reader->record);
    reader->record = (PlyRecord){0};
    const PlyProperty *alpha = ply_find_property(element, PLY_ALPHA);
    reader->opaque_alpha = !alpha ? 0 : alpha->type < PLY_FLOAT32 ? UINT8_MAX : 1;
    if (element == reader->vertices) {
        return read_vertices(reader);
    }
    if (element == reader->chunk_element) {
        return read_records(reader, element, element->count, add_chunk);
    }
    bool is_face = word_is(element->name, "face");
    if (!is_face && !word_is(element->name, "tristrips")) {
        return read_records(reader, element, element->count, add_nothing);
    }
    if (element->count > 0 && !ply_find_property(element, PLY_CORNERS)) {
        return fail_at_element(reader, element, "has no list named vertex_indices");
    }
    if (element->count > MESH_MAX_TRIANGLES) {
        return fail_at_element(reader, element, "passes the limit of a billion");
    }
    return is_face ? read_faces(reader, element)
                   : read_records(reader, element, element->count, add_strips);
}

static const PlyElement *find_element(const PlyHeader *header, const char *name)
{
    for (size_t i = 0; i < header->elements.count; i++) {
        if (word_is(header->elements.items[i].name, name)) {
            return &header->elements.items[i];
        }
    }
    return NULL;
}

static bool has_splat_colors(const PlyReader *reader)
{
    const PlyElement *vertices = reader->vertices;
    if (reader->chunk_element) {
        return ply_find_property(vertices, PLY_PACKED_COLOR) != NULL;
    }
    return ply_find_property(vertices, PLY_SH_RED) && ply_find_property(vertices, PLY_SH_GREEN) &&
           ply_find_property(vertices, PLY_SH_BLUE);
}

/* Where both have them, a face's texture coordinates win, since they can have seams, and a vertex's
 * colours, since they are finer. */
static bool choose_attributes(PlyReader *reader)
{
    const PlyElement *vertices = find_element(&reader->header, "vertex");
    const PlyElement *faces = find_element(&reader->header, "face");
    if (!vertices) {
        return cursor_fail(&reader->data.cursor, "the header declares no element named 'vertex'");
    }
    if (ply_find_property(vertices, PLY_PACKED_POSITION)) {
        reader->chunk_element = find_element(&reader->header, "chunk");
    }
    if (!has_attribute(vertices, POSITION) && !reader->chunk_element) {
        return fail_at_element(reader, vertices, "lacks one of the properties x, y and z");
    }
    if (vertices->count > MESH_MAX_VALUES) {
        return fail_at_element(reader, vertices, "passes the limit of a billion");
    }
    reader->vertices = vertices;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        reader->vertices_have[attribute] = has_attribute(vertices, attribute);
    }
    reader->has_harmonics = !reader->vertices_have[COLOR] && has_splat_colors(reader);
    reader->vertices_have[COLOR] |= reader->has_harmonics;
    if (faces && faces->count > 0 && ply_find_property(faces, PLY_CORNER_UVS)) {
        reader->vertices_have[UV] = false;
    }
    const PlyElement *colored = reader->vertices_have[COLOR] || !faces ? vertices : faces;
    const PlyProperty *red = ply_find_property(colored, PLY_RED);
    reader->builder.colors_are_whole = red && red->type < PLY_FLOAT32;
    return true;
}

static bool read_data(PlyReader *reader)
{
    PlyData *data = &reader->data;
    data->encoding = reader->header.encoding;
    for (size_t i = 0; i < reader->header.elements.count; i++) {
        if (!read_element(reader, &reader->header.elements.items[i])) {
            return false;
        }
    }
    if (data->encoding == PLY_ASCII && ply_has_more(data) && is_digit(*data->cursor.at)) {
        log_warning("%s:%zu: ignored the data past what the header declares",
                    data->cursor.contents->path, cursor_line_number(&data->cursor));
    }
    return true;
}

/* MeshLab and photogrammetry tools name their images in comments. Each becomes a material. */
static void add_textures(Mesh *mesh, const PlyHeader *header, const char *path)
{
    for (size_t i = 0; i < header->texture_names.count; i++) {
        Word name = header->texture_names.items[i];
        uint32_t index = mesh_add_material(mesh, word_copy(name));
        MeshMaterial *material = &mesh->materials.items[index];
        material->color_map.path = companion_find(&mesh->sources, path, name);
        material->defined = material->color_map.path != NULL;
        material->color[0] = material->color[1] = material->color[2] = 1;
        if (!material->defined) {
            log_warning("%s: cannot find the image '%s'", path, material->name);
        }
    }
}

/* Splats are fitted to photographs, so their colours are sRGB. Kerbl et al., "3D Gaussian Splatting
 * for Real-Time Radiance Field Rendering", 2023. */
static MeshAttribute take_splat_colors(FloatArray *terms)
{
    for (size_t i = 0; i < terms->count; i++) {
        float color = 0.5f + (float)PLY_CONSTANT_HARMONIC * terms->items[i];
        terms->items[i] = color > 0 ? srgb_to_linear(minf(color, 1)) : 0;
    }
    MeshAttribute colors = {.values = terms->items, .count = (uint32_t)(terms->count / 3)};
    *terms = (FloatArray){0};
    return colors;
}

static void finish(PlyReader *reader, Mesh *mesh)
{
    const char *path = reader->data.cursor.contents->path;
    MeshAttribute splat_colors = {0};
    if (reader->has_harmonics) {
        splat_colors = take_splat_colors(&reader->builder.values[COLOR]);
    }
    mesh_builder_finish(&reader->builder, mesh);
    mesh->colors = reader->has_harmonics ? splat_colors : mesh->colors;
    add_textures(mesh, &reader->header, path);
    ply_warn_of_omissions(&reader->header, reader->has_partial_alpha, path);
}

bool ply_read(Mesh *mesh, const Contents *contents, Error *error)
{
    PlyReader reader = {0};
    bool ok = cursor_open(&reader.data.cursor, contents, error) &&
              ply_header_read(&reader.header, &reader.data.cursor) && choose_attributes(&reader) &&
              read_data(&reader);
    if (ok) {
        finish(&reader, mesh);
    }
    mesh_builder_free(&reader.builder);
    ply_record_free(&reader.record);
    array_free(&reader.chunks);
    ply_header_free(&reader.header);
    return ok;
}
