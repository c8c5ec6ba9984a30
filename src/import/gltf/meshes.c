/* The meshes that the scene's nodes show, and what each node adds to its mesh. */
#include "src/base/runtime.h"
#include "src/import/gltf/parts.h"
#include "src/import/gltf/primitive.h"

#define VARIANTS "KHR_materials_variants"

/* Less data than this is decoded sooner than the threads are woken. */
enum { MIN_PARALLEL_BYTES = 1 << 18 };

typedef struct {
    bool is_found;
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t target_count;
} MeshRange;

typedef struct {
    Gltf *gltf;
    MeshRange *ranges;              /* one for each of the file's meshes */
    ARRAY(PrimitiveSource) sources; /* parallel to the rig's primitives */
    json_t *variants;
} MeshReader;

static MeshRange find_mesh(MeshReader *reader, json_t *mesh)
{
    Gltf *gltf = reader->gltf;
    json_t *primitives = gltf_array_of_objects(gltf, mesh, "primitives");
    MeshRange range = {.is_found = true, .first_primitive = (uint32_t)reader->sources.count};
    for (; range.primitive_count < json_array_size(primitives); range.primitive_count++) {
        json_t *primitive = json_array_get(primitives, range.primitive_count);
        size_t targets = json_array_size(gltf_array(gltf, primitive, "targets"));
        range.target_count = targets > range.target_count ? (uint32_t)targets : range.target_count;
        array_push(&gltf->rig->primitives, (RigPrimitive){.material = MESH_NONE});
        gltf_find_primitive(gltf, primitive, array_extend(&reader->sources, 1));
    }
    return range;
}

/* A node's own weights come before its mesh's, and those that neither gives are 0. */
static void read_weights(Gltf *gltf, json_t *json, json_t *mesh, RigNode *node)
{
    Rig *rig = gltf->rig;
    json_t *owner = gltf_array(gltf, json, "weights") ? json : mesh;
    size_t given = json_array_size(gltf_array(gltf, owner, "weights"));
    node->first_weight = rig->weights.count;
    for (size_t i = 0; i < node->weight_count; i++) {
        array_push(&rig->weights, 0);
    }
    if (node->weight_count > 0) {
        gltf_numbers(gltf, owner, "weights", rig->weights.items + node->first_weight,
                     given < node->weight_count ? given : node->weight_count);
    }
}

/* Sets one part of each instance's transform, which lies `offset` bytes into a Trs. */
static void read_instance_part(const Accessor *accessor, size_t offset, RigNode *node)
{
    float *values = accessor_floats(accessor, (Selection){NULL, accessor->count}, accessor->width);
    for (size_t i = 0; i < (size_t)accessor->count * accessor->width; i++) {
        double *part = (double *)((char *)&node->instances[i / accessor->width] + offset);
        part[i % accessor->width] = (double)values[i];
    }
    release(values);
}

/* EXT_mesh_gpu_instancing. */
static void read_instances(Gltf *gltf, json_t *attributes, RigNode *node)
{
    const size_t offsets[] = {offsetof(Trs, translation), offsetof(Trs, rotation),
                              offsetof(Trs, scale)};
    Accessor parts[3];
    parts[0] = gltf_accessor(gltf, attributes, "TRANSLATION", 3, 3);
    parts[1] = gltf_accessor(gltf, attributes, "ROTATION", 4, 4);
    parts[2] = gltf_accessor(gltf, attributes, "SCALE", 3, 3);
    const Accessor *first = parts[0].json ? &parts[0] : parts[1].json ? &parts[1] : &parts[2];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].json && parts[i].count != first->count) {
            gltf_set_error(gltf, attributes, NULL, "these accessors must have the same count");
        }
    }
    if (json_object_get(attributes, "_COLOR_0") || json_object_get(attributes, "_COLOR")) {
        gltf_warn(gltf, "ignored the instances' own colours in EXT_mesh_gpu_instancing");
    }
    if (!first->json || !gltf_check_count(gltf, first) ||
        !gltf_claim(gltf, attributes, (double)first->count * sizeof(Trs))) {
        return;
    }
    node->instance_count = first->count;
    node->instances = arena_allocate(&gltf->rig->arena, first->count * sizeof(Trs));
    for (size_t i = 0; i < first->count; i++) {
        node->instances[i] = TRS_IDENTITY;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        read_instance_part(&parts[i], offsets[i], node);
    }
}

static void attach_mesh(MeshReader *reader, uint32_t index)
{
    Gltf *gltf = reader->gltf;
    json_t *json = json_array_get(gltf_list(gltf, "nodes"), index);
    json_t *meshes = gltf_list(gltf, "meshes");
    uint32_t mesh = gltf_index(gltf, json, "mesh", meshes);
    if (mesh == MESH_NONE) {
        return;
    }
    MeshRange *range = &reader->ranges[mesh];
    if (!range->is_found) {
        *range = find_mesh(reader, json_array_get(meshes, mesh));
    }
    RigNode *node = &gltf->rig->nodes.items[index];
    node->first_primitive = range->first_primitive;
    node->primitive_count = range->primitive_count;
    node->weight_count = range->target_count;
    json_t *instancing = gltf_extension(gltf, json, "EXT_mesh_gpu_instancing");
    read_instances(gltf, gltf_object(gltf, instancing, "attributes"), node);
    double placements = (double)node->instance_count * node->primitive_count;
    if (gltf_claim(gltf, json,
                   placements * sizeof(ModelPlacement) +
                       (double)node->weight_count * sizeof(double))) {
        read_weights(gltf, json, json_array_get(meshes, mesh), node);
    }
}

static void decode_primitive(void *argument, size_t i)
{
    MeshReader *reader = argument;
    gltf_decode_primitive(&reader->sources.items[i], &reader->gltf->rig->primitives.items[i]);
}

static bool decode_primitives(MeshReader *reader)
{
    Gltf *gltf = reader->gltf;
    if (gltf->claimed_bytes >= MIN_PARALLEL_BYTES) {
        parallel_for(reader->sources.count, decode_primitive, reader);
    } else {
        for (size_t i = 0; i < reader->sources.count; i++) {
            decode_primitive(reader, i);
        }
    }
    size_t most_triangles = 0;
    for (size_t i = 0; i < reader->sources.count; i++) {
        const PrimitiveSource *source = &reader->sources.items[i];
        if (source->problem) {
            return gltf_fail(gltf, source->json, NULL, "%s", source->problem);
        }
        size_t triangles = gltf->rig->primitives.items[i].mesh.triangle_count;
        most_triangles = triangles > most_triangles ? triangles : most_triangles;
    }
    gltf->rig->zeros = arena_allocate(&gltf->rig->arena, most_triangles * sizeof(uint32_t));
    return true;
}

/* three.js exports the mappings of a loaded file without the materials that they name. */
static void read_mapping(const MeshReader *reader, json_t *mapping, MaterialUse use,
                         RigPrimitive *primitive)
{
    Gltf *gltf = reader->gltf;
    size_t material_count = json_array_size(gltf_list(gltf, "materials"));
    if (gltf_size(gltf, mapping, "material", material_count) >= material_count) {
        gltf_warn(gltf, "ignored the mappings of " VARIANTS " to materials that the file lacks");
        return;
    }
    json_t *variants = gltf_array(gltf, mapping, "variants");
    uint32_t material = gltf_material(gltf, mapping, use);
    for (size_t i = 0; i < json_array_size(variants); i++) {
        uint32_t variant = gltf_index_at(gltf, variants, i, reader->variants);
        array_push(&primitive->mappings, (RigMapping){variant, material});
    }
}

static void read_materials(const MeshReader *reader, json_t *json, RigPrimitive *primitive)
{
    Gltf *gltf = reader->gltf;
    const Mesh *mesh = &primitive->mesh;
    MaterialUse use = {mesh->colors.count > 0, mesh->alphas.count > 0, mesh->triangle_count > 0};
    primitive->material = gltf_material(gltf, json, use);
    json_t *mappings =
        gltf_array_of_objects(gltf, gltf_extension(gltf, json, VARIANTS), "mappings");
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        read_mapping(reader, json_array_get(mappings, i), use, primitive);
    }
}

bool gltf_read_meshes(Gltf *gltf)
{
    Rig *rig = gltf->rig;
    MeshReader reader = {.gltf = gltf};
    reader.ranges =
        gltf_temporary(gltf, json_array_size(gltf_list(gltf, "meshes")), sizeof(MeshRange));
    reader.variants =
        gltf_array_of_objects(gltf, gltf_extension(gltf, gltf->root, VARIANTS), "variants");
    for (size_t i = 0; i < json_array_size(reader.variants); i++) {
        char *name = gltf_copy_name(gltf, json_array_get(reader.variants, i));
        array_push(&rig->variants, name);
    }
    for (size_t i = 0; i < rig->shown.count; i++) {
        attach_mesh(&reader, rig->shown.items[i]);
    }
    bool is_decoded = !gltf->has_failed && decode_primitives(&reader);
    for (size_t i = 0; i < reader.sources.count; i++) {
        if (is_decoded && rig->primitives.items[i].mesh.positions.count > 0) {
            read_materials(&reader, reader.sources.items[i].json, &rig->primitives.items[i]);
        }
        array_free(&reader.sources.items[i].attributes);
    }
    array_free(&reader.sources);
    return !gltf->has_failed;
}
