/* Turns faces into triangles, and growing arrays into a Mesh. */
#include "src/import/mesh/mesh_builder.h"

#include <string.h>

#include "src/base/memory.h"
#include "src/import/mesh/polygon.h"
#include "src/import/mesh/vertex_colors.h"

/* An index array starts only when a face needs it, so earlier faces are filled in then. */
static void pad(IndexArray *indices, size_t count)
{
    while (indices->count < count) {
        array_push(indices, MESH_NONE);
    }
}

static void add_fan(IndexArray *indices, const IndexArray *face)
{
    uint32_t *triangle = array_extend(indices, 3 * (face->count - 2));
    for (size_t i = 2; i < face->count; i++, triangle += 3) {
        triangle[0] = face->items[0];
        triangle[1] = face->items[i - 1];
        triangle[2] = face->items[i];
    }
}

const char *mesh_builder_end_face(MeshBuilder *builder, uint32_t material)
{
    size_t corner_count = builder->face[POSITION].count;
    size_t first = builder->indices[POSITION].count / 3;
    if (corner_count > MESH_MAX_CORNERS) {
        return "a face has more corners than the limit of 32768";
    }
    if (first + corner_count > MESH_MAX_TRIANGLES) {
        return "the mesh has more triangles than the limit of a billion";
    }
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (builder->face[attribute].count == corner_count && corner_count >= 3) {
            pad(&builder->indices[attribute], 3 * first);
            add_fan(&builder->indices[attribute], &builder->face[attribute]);
        }
        builder->face[attribute].count = 0;
    }
    if (corner_count > 3) {
        array_push(&builder->fans, (Fan){(uint32_t)first, (uint32_t)corner_count});
    }
    for (size_t i = 2; i < corner_count && material != MESH_NONE; i++) {
        pad(&builder->materials, first);
        array_push(&builder->materials, material);
    }
    return NULL;
}

/* Recovers a face's corners from its fan. */
static void unfold_fan(IndexArray *face, const IndexArray *indices, Fan fan)
{
    const uint32_t *triangles = indices->items + 3 * (size_t)fan.first_triangle;
    face->count = 0;
    uint32_t *corners = array_extend(face, fan.corner_count);
    corners[0] = triangles[0];
    corners[1] = triangles[1];
    for (size_t i = 2; i < fan.corner_count; i++) {
        corners[i] = triangles[3 * (i - 2) + 2];
    }
}

static void split_if_concave(MeshBuilder *builder, Fan fan)
{
    IndexArray *face = &builder->face[POSITION];
    unfold_fan(face, &builder->indices[POSITION], fan);
    Polygon polygon = {builder->values[POSITION].items, face->items, fan.corner_count};
    if (polygon_is_fan(polygon)) {
        return;
    }
    uint32_t *order = polygon_triangulate(polygon);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        IndexArray *indices = &builder->indices[attribute];
        if (indices->count == 0) {
            continue;
        }
        unfold_fan(face, indices, fan);
        for (size_t i = 0; i < 3 * (size_t)(fan.corner_count - 2); i++) {
            indices->items[3 * (size_t)fan.first_triangle + i] = face->items[order[i]];
        }
    }
    release(order);
}

/* Exporters write NaN for the normal of a collapsed face; the surface is still usable. */
static void zero_what_is_not_finite(FloatArray *values)
{
    for (size_t i = 0; i < values->count; i++) {
        values->items[i] = isfinite(values->items[i]) ? values->items[i] : 0;
    }
}

static uint32_t *take_indices(IndexArray *indices)
{
    if (indices->count == 0) {
        return NULL;
    }
    uint32_t *items = reallocate(indices->items, indices->count, sizeof *items);
    *indices = (IndexArray){0};
    return items;
}

static MeshAttribute take_attribute(MeshBuilder *builder, Attribute attribute)
{
    FloatArray *values = &builder->values[attribute];
    MeshAttribute taken = {.count = (uint32_t)mesh_builder_value_count(builder, attribute)};
    if (taken.count > 0) {
        taken.values = reallocate(values->items, values->count, sizeof(float));
        taken.indices = take_indices(&builder->indices[attribute]);
        *values = (FloatArray){0};
    }
    return taken;
}

void mesh_builder_finish(MeshBuilder *builder, Mesh *mesh)
{
    mesh->triangle_count = (uint32_t)(builder->indices[POSITION].count / 3);
    for (Attribute attribute = UV; attribute < ATTRIBUTE_COUNT; attribute++) {
        zero_what_is_not_finite(&builder->values[attribute]);
        if (builder->indices[attribute].count > 0) {
            pad(&builder->indices[attribute], builder->indices[POSITION].count);
        }
    }
    if (builder->materials.count > 0) {
        pad(&builder->materials, mesh->triangle_count);
    }
    for (size_t i = 0; i < builder->fans.count; i++) {
        split_if_concave(builder, builder->fans.items[i]);
    }
    FloatArray *colors = &builder->values[COLOR];
    vertex_colors_to_linear(colors->items, colors->count, builder->colors_are_whole);
    mesh->positions = take_attribute(builder, POSITION);
    mesh->uvs[0] = take_attribute(builder, UV);
    mesh->normals = take_attribute(builder, NORMAL);
    mesh->colors = take_attribute(builder, COLOR);
    mesh->triangle_materials = take_indices(&builder->materials);
}

void mesh_builder_free(MeshBuilder *builder)
{
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        array_free(&builder->values[attribute]);
        array_free(&builder->face[attribute]);
        array_free(&builder->indices[attribute]);
    }
    array_free(&builder->materials);
    array_free(&builder->fans);
}
