/* Follows a primitive's JSON to its data. */
#include <math.h>
#include <stdio.h>

#include "src/import/gltf/buffers.h"
#include "src/import/gltf/primitive.h"

typedef struct {
    const char *name;
    uint32_t role;
    uint32_t least_width, most_width;
} Semantic;

typedef struct {
    Gltf *gltf;
    PrimitiveSource *source;
    json_t *attributes; /* the primitive's own, or a morph target */
    json_t *draco_ids;
    uint32_t target;
} AttributeReader;

static bool add_attribute(const AttributeReader *reader, Semantic semantic)
{
    Gltf *gltf = reader->gltf;
    SourceAttribute attribute = {.role = semantic.role, .target = reader->target};
    attribute.accessor = gltf_accessor(gltf, reader->attributes, semantic.name,
                                       semantic.least_width, semantic.most_width);
    if (!attribute.accessor.json) {
        return false;
    }
    attribute.draco_id = (uint32_t)gltf_size(gltf, reader->draco_ids, semantic.name, MESH_NONE);
    /* Integer colours are always fractions, though some exporters forget to say so. */
    attribute.accessor.is_normalized |= semantic.role == RIG_COLORS;
    array_push(&reader->source->attributes, attribute);
    return true;
}

static bool add_numbered(const AttributeReader *reader, Semantic semantic, uint32_t set)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%u", semantic.name, set);
    semantic.name = name;
    return add_attribute(reader, semantic);
}

/* The specification has tangents ignored where there are no normals. */
static void add_surface_attributes(const AttributeReader *reader)
{
    bool is_target = reader->target != MESH_NONE;
    if (add_attribute(reader, (Semantic){"NORMAL", RIG_NORMALS, 3, 4}) || is_target) {
        add_attribute(reader, (Semantic){"TANGENT", RIG_TANGENTS, 3, 4});
    }
    add_attribute(reader, (Semantic){"COLOR_0", RIG_COLORS, 3, 4});
    for (uint32_t set = 0; set < MESH_UV_SETS; set++) {
        add_numbered(reader, (Semantic){"TEXCOORD", RIG_FIRST_UVS + set, 2, 4}, set);
    }
}

static void add_influences(const AttributeReader *reader)
{
    const Semantic joints = {"JOINTS", ROLE_JOINTS, 1, 4};
    const Semantic weights = {"WEIGHTS", ROLE_WEIGHTS, 1, 4};
    for (uint32_t set = 0; add_numbered(reader, joints, set); set++) {
        if (!add_numbered(reader, weights, set)) {
            gltf_set_error(reader->gltf, reader->attributes, NULL, "JOINTS_%u has no WEIGHTS_%u",
                           set, set);
        }
    }
}

static void add_targets(Gltf *gltf, PrimitiveSource *source)
{
    json_t *targets = gltf_array_of_objects(gltf, source->json, "targets");
    for (uint32_t i = 0; i < json_array_size(targets); i++) {
        AttributeReader reader = {gltf, source, json_array_get(targets, i), NULL, i};
        add_attribute(&reader, (Semantic){"POSITION", RIG_POSITIONS, 3, 4});
        add_surface_attributes(&reader);
    }
}

/* Only the vertices that the indices use are kept, and morph targets only where they are stored. */
static bool claim_memory(Gltf *gltf, const PrimitiveSource *source)
{
    const Accessor *positions = &source->attributes.items[0].accessor;
    if (source->draco.bytes) {
        /* The accessors' counts allocate nothing, and the data expands about this much. */
        return gltf_claim(gltf, source->json, 32.0 * (double)source->draco.size);
    }
    double corners = source->indices.json ? source->indices.count : positions->count;
    double vertices = fmin(corners, positions->count);
    double bytes = corners * sizeof(uint32_t) * (source->mode > GLTF_TRIANGLES ? 3 : 1);
    for (size_t i = 0; i < source->attributes.count; i++) {
        const SourceAttribute *attribute = &source->attributes.items[i];
        bool is_dense = attribute->target == MESH_NONE || attribute->accessor.bytes;
        bytes += 4 * sizeof(float) * (is_dense ? vertices : attribute->accessor.sparse_count);
    }
    return gltf_check_count(gltf, positions) && gltf_check_count(gltf, &source->indices) &&
           gltf_claim(gltf, source->json, bytes);
}

bool gltf_find_primitive(Gltf *gltf, json_t *json, PrimitiveSource *source)
{
    size_t mode = gltf_size(gltf, json, "mode", GLTF_TRIANGLES);
    *source = (PrimitiveSource){.json = json, .mode = (PrimitiveMode)mode};
    if (mode > GLTF_TRIANGLE_FAN) {
        return gltf_fail(gltf, json, "mode", "this must be from 0 to %d", GLTF_TRIANGLE_FAN);
    }
    json_t *draco = gltf_extension(gltf, json, "KHR_draco_mesh_compression");
    AttributeReader reader = {gltf, source, gltf_object(gltf, json, "attributes"),
                              gltf_object(gltf, draco, "attributes"), MESH_NONE};
    if (!add_attribute(&reader, (Semantic){"POSITION", RIG_POSITIONS, 3, 4})) {
        return !gltf->has_failed;
    }
    add_surface_attributes(&reader);
    add_influences(&reader);
    add_targets(gltf, source);
    source->indices = gltf_accessor(gltf, json, "indices", 1, 1);
    if (source->indices.type == GLTF_FLOAT) {
        return gltf_fail(gltf, json, "indices", "these must be whole numbers, not floats");
    }
    return (!draco || gltf_view_bytes(gltf, draco, &source->draco)) && claim_memory(gltf, source);
}
