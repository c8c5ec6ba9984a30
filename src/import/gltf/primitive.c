/* Decodes a primitive's accessors into a mesh, with its morph targets and skin weights. */
#include "src/import/gltf/primitive.h"

#include <math.h>

enum { INFLUENCES_PER_SET = 4, ALPHA = 3 };

/* Primitives may share one large array of vertices, and each use a few. So only the vertices that
 * the corners use are selected, and the corners are renumbered. False if one is out of range. */
static bool select_vertices(uint32_t *corners, size_t count, uint32_t vertex_count, Selection *used)
{
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = corners[i] < low ? corners[i] : low;
        high = corners[i] > high ? corners[i] : high;
    }
    if (high >= vertex_count) {
        return false;
    }
    size_t range = high - low + 1;
    uint32_t *new_index = allocate(range, sizeof *new_index);
    for (size_t i = 0; i < count; i++) {
        new_index[corners[i] - low] = 1;
    }
    *used = (Selection){allocate(range < count ? range : count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < range; i++) {
        if (new_index[i]) {
            new_index[i] = used->count;
            used->indices[used->count++] = low + i;
        }
    }
    if (used->count == high + 1) {
        release(used->indices);
        used->indices = NULL;
    }
    for (size_t i = 0; used->indices && i < count; i++) {
        corners[i] = new_index[corners[i] - low];
    }
    release(new_index);
    return true;
}

/* Of points, lines or triangles. Corners that are left over are dropped, as by OpenGL. */
static uint32_t count_elements(PrimitiveMode mode, uint32_t corners)
{
    switch (mode) {
    case GLTF_POINTS:
        return corners;
    case GLTF_LINES:
        return corners / 2;
    case GLTF_LINE_LOOP:
        return corners < 2 ? 0 : corners;
    case GLTF_LINE_STRIP:
        return corners < 2 ? 0 : corners - 1;
    case GLTF_TRIANGLES:
        return corners / 3;
    default:
        return corners < 3 ? 0 : corners - 2;
    }
}

/* Which of a strip's, loop's or fan's corners is corner `j` of its line or triangle `i`. */
static size_t corner_of(PrimitiveMode mode, size_t i, size_t j, size_t corner_count)
{
    switch (mode) {
    case GLTF_TRIANGLE_STRIP:
        return i + (i % 2 == 1 && j > 0 ? 3 - j : j);
    case GLTF_TRIANGLE_FAN:
        return j == 2 ? 0 : i + j + 1;
    default:
        return (i + j) % corner_count;
    }
}

/* Takes over the corners. */
static void assemble(PrimitiveMode mode, uint32_t *corners, uint32_t corner_count, Mesh *mesh)
{
    if (mode == GLTF_POINTS) {
        release(corners);
        return;
    }
    uint32_t count = count_elements(mode, corner_count);
    size_t width = mode >= GLTF_TRIANGLES ? 3 : 2;
    uint32_t *list = corners;
    if (mode != GLTF_TRIANGLES && mode != GLTF_LINES) {
        list = allocate(count, width * sizeof *list);
        for (size_t i = 0; i < count * width; i++) {
            list[i] = corners[corner_of(mode, i / width, i % width, corner_count)];
        }
        release(corners);
    }
    if (mode >= GLTF_TRIANGLES) {
        mesh->triangle_count = count;
        mesh->positions.indices = list;
    } else {
        mesh->line_count = count;
        mesh->line_ends = list;
    }
}

/* Selects no vertices if there is nothing to draw. */
static const char *read_topology(const PrimitiveSource *source, Mesh *mesh, Selection *vertices)
{
    uint32_t vertex_count = source->attributes.items[0].accessor.count;
    uint32_t count = source->indices.json ? source->indices.count : vertex_count;
    if (count_elements(source->mode, count) == 0) {
        return NULL;
    }
    uint32_t *corners = NULL;
    if (source->indices.json) {
        corners = accessor_indices(&source->indices);
        if (!select_vertices(corners, count, vertex_count, vertices)) {
            release(corners);
            return "a vertex index is out of range";
        }
    } else {
        corners = allocate(count, sizeof *corners);
        for (uint32_t i = 0; i < count; i++) {
            corners[i] = i;
        }
        vertices->count = count;
    }
    assemble(source->mode, corners, count, mesh);
    return NULL;
}

/* One of a mesh's attributes, or a morph target's deltas for it. glTF's v runs down the image. */
static float *read_values(const SourceAttribute *attribute, uint32_t role, Selection vertices)
{
    bool is_delta = attribute->target != MESH_NONE;
    size_t width = role == RIG_ALPHAS ? ALPHA + 1 : rig_attribute_width(role);
    float *values = accessor_floats(&attribute->accessor, vertices, width);
    if (role >= RIG_FIRST_UVS) {
        for (size_t i = 0; i < vertices.count; i++) {
            values[2 * i + 1] = (is_delta ? 0.0f : 1.0f) - values[2 * i + 1];
        }
    } else if (role == RIG_TANGENTS) {
        for (size_t i = 0; i < vertices.count; i++) {
            values[4 * i + 3] = is_delta ? 0.0f : values[4 * i + 3] < 0 ? -1.0f : 1.0f;
        }
    } else if (role == RIG_ALPHAS) {
        for (size_t i = 0; i < vertices.count; i++) {
            values[i] = values[4 * i + ALPHA];
        }
        values = reallocate(values, vertices.count, sizeof *values);
    }
    return values;
}

/* Most targets move a small part of a mesh, so only the deltas that are not zero are kept. */
static void add_morph(RigPrimitive *primitive, const SourceAttribute *attribute, uint32_t role,
                      Selection vertices)
{
    size_t width = rig_attribute_width(role);
    RigMorph morph = {.target = attribute->target, .attribute = role};
    morph.vertices = allocate(vertices.count, sizeof *morph.vertices);
    morph.deltas = read_values(attribute, role, vertices);
    for (uint32_t i = 0; i < vertices.count; i++) {
        bool moves = false;
        for (size_t j = 0; j < width; j++) {
            morph.deltas[morph.count * width + j] = morph.deltas[i * width + j];
            moves |= morph.deltas[i * width + j] != 0;
        }
        morph.vertices[morph.count] = i;
        morph.count += moves;
    }
    morph.vertices = reallocate(morph.vertices, morph.count, sizeof *morph.vertices);
    morph.deltas = reallocate(morph.deltas, morph.count, width * sizeof(float));
    array_push(&primitive->morphs, morph);
}

static const char *add_attribute(RigPrimitive *primitive, const SourceAttribute *attribute,
                                 uint32_t role, Selection vertices)
{
    MeshAttribute *values = rig_attribute(&primitive->mesh, role);
    if (attribute->target != MESH_NONE) {
        if (values->values) {
            add_morph(primitive, attribute, role, vertices);
        }
        return NULL;
    }
    values->values = read_values(attribute, role, vertices);
    values->count = vertices.count;
    return rig_clean_attribute(&primitive->mesh, role) ? NULL : "a vertex is NaN or infinite";
}

/* `set` points to the joints, which the weights follow. */
static void add_influence_set(RigPrimitive *primitive, const SourceAttribute *set, size_t first,
                              Selection vertices)
{
    Accessor joint_accessor = set[0].accessor;
    joint_accessor.is_normalized = false;
    float *joints = accessor_floats(&joint_accessor, vertices, INFLUENCES_PER_SET);
    float *weights = accessor_floats(&set[1].accessor, vertices, INFLUENCES_PER_SET);
    for (size_t i = 0; i < INFLUENCES_PER_SET * (size_t)vertices.count; i++) {
        if (weights[i] > 0 && isfinite(weights[i])) {
            uint32_t joint =
                joints[i] >= 0 && joints[i] < 0x1p30f ? (uint32_t)joints[i] : INT32_MAX;
            size_t slot = i / INFLUENCES_PER_SET * primitive->influences_per_vertex + first +
                          i % INFLUENCES_PER_SET;
            primitive->influences[slot] = (RigInfluence){joint, weights[i]};
            primitive->joints_needed =
                joint < primitive->joints_needed ? primitive->joints_needed : joint + 1;
        }
    }
    release(joints);
    release(weights);
}

/* A vertex without any weight follows the first joint, as in most viewers. */
static void normalize_weights(RigInfluence *influences, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)influences[i].weight;
    }
    for (size_t i = 0; i < count; i++) {
        influences[i].weight = sum > 0  ? (float)((double)influences[i].weight / sum)
                               : i == 0 ? 1.0f
                                        : 0.0f;
    }
}

static void read_influences(const PrimitiveSource *source, RigPrimitive *primitive,
                            Selection vertices)
{
    const SourceAttribute *sets = NULL;
    for (size_t i = 0; i < source->attributes.count; i++) {
        if (source->attributes.items[i].role == ROLE_JOINTS) {
            sets = sets ? sets : &source->attributes.items[i];
            primitive->influences_per_vertex += INFLUENCES_PER_SET;
        }
    }
    if (!sets) {
        return;
    }
    size_t each = primitive->influences_per_vertex;
    primitive->influences = allocate(vertices.count, each * sizeof(RigInfluence));
    for (size_t set = 0; set < each / INFLUENCES_PER_SET; set++) {
        add_influence_set(primitive, sets + 2 * set, set * INFLUENCES_PER_SET, vertices);
    }
    for (size_t i = 0; i < vertices.count; i++) {
        normalize_weights(primitive->influences + i * each, each);
    }
}

static const char *read_vertices(const PrimitiveSource *source, RigPrimitive *primitive,
                                 Selection vertices)
{
    uint32_t needed = vertices.indices ? vertices.indices[vertices.count - 1] + 1 : vertices.count;
    const char *problem = NULL;
    for (size_t i = 0; i < source->attributes.count && !problem; i++) {
        const SourceAttribute *attribute = &source->attributes.items[i];
        if (attribute->accessor.count < needed) {
            return "an attribute has fewer elements than there are vertices";
        }
        if (attribute->role < RIG_ATTRIBUTE_COUNT) {
            problem = add_attribute(primitive, attribute, attribute->role, vertices);
        }
        if (attribute->role == RIG_COLORS && attribute->accessor.width > ALPHA) {
            add_attribute(primitive, attribute, RIG_ALPHAS, vertices);
        }
    }
    if (!problem) {
        read_influences(source, primitive, vertices);
    }
    return problem;
}

void gltf_decode_primitive(PrimitiveSource *source, RigPrimitive *primitive)
{
    if (source->attributes.count == 0) {
        return;
    }
    Arena storage = {0};
    Selection vertices = {0};
    const char *problem = source->draco.bytes ? gltf_decompress_primitive(source, &storage) : NULL;
    if (!problem) {
        problem = read_topology(source, &primitive->mesh, &vertices);
    }
    if (!problem && vertices.count > 0) {
        problem = read_vertices(source, primitive, vertices);
    }
    source->problem = problem;
    release(vertices.indices);
    arena_free(&storage);
}
