#include "src/compile/models/inline_mesh.h"

#include "src/import/mesh/mesh_builder.h"

static void add_values(MeshBuilder *builder, Attribute attribute, VectorList list)
{
    for (size_t i = 0; i < list.count * attribute_width(attribute); i++) {
        array_push(&builder->values[attribute], (float)list.numbers[i]);
    }
}

bool inline_model_make(Compiler *compiler, const Node *node, Model *model)
{
    ModelPlacement as_it_is = {0, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, NULL};
    array_push(&model->placements, as_it_is);
    array_push(&model->meshes, (Mesh){0});
    MeshBuilder builder = {0};
    add_values(&builder, POSITION, node_vectors(node, PROP_POSITIONS));
    add_values(&builder, NORMAL, node_vectors(node, PROP_NORMALS));
    add_values(&builder, UV, node_vectors(node, PROP_UVS));
    IndexLists faces = node_index_lists(node, PROP_FACES);
    const char *fault = NULL;
    for (size_t face = 0; face < faces.count && !fault; face++) {
        for (uint32_t i = faces.starts[face]; i < faces.starts[face + 1]; i++) {
            array_push(&builder.face[POSITION], faces.indices[i]);
        }
        fault = builder_end_face(&builder, MESH_NONE);
    }
    builder_finish(&builder, model->meshes.items);
    builder_free(&builder);
    return !fault || fail_at_property(compiler, node, PROP_FACES, "%s", fault);
}

static uint64_t hash_values(uint64_t hash, const MeshAttribute *values, Attribute attribute)
{
    return hash_bytes(hash, values->values,
                      values->count * attribute_width(attribute) * sizeof(float));
}

uint64_t inline_model_key(const Model *model)
{
    const Mesh *mesh = model->meshes.items;
    uint64_t hash =
        hash_bytes(0, mesh->positions.indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    hash = hash_values(hash, &mesh->positions, POSITION);
    hash = hash_values(hash, &mesh->normals, NORMAL);
    return hash_values(hash, &mesh->uvs, UV);
}
