#include "src/compile/models/inline_mesh.h"

#include "src/base/memory.h"
#include "src/import/mesh/mesh_builder.h"

static void add_values(MeshBuilder *builder, Attribute attribute, VectorList list)
{
    for (size_t i = 0; i < list.count * attribute_width(attribute); i++) {
        array_push(&builder->values[attribute], (float)list.numbers[i]);
    }
}

/* A `points` node's colours are applied as it is baked, since they may override a file's. */
static VectorList vertex_colors_of(const Node *node)
{
    return node_type(node) == NODE_MESH ? node_vectors(node, PROP_COLORS) : (VectorList){0};
}

/* These are linear as they stand, so they bypass the builder, which guesses a file's encoding. */
static void add_colors(Mesh *mesh, VectorList colors)
{
    if (colors.count == 0) {
        return;
    }
    size_t floats = 3 * (size_t)mesh->positions.count;
    mesh->colors.count = mesh->positions.count;
    mesh->colors.values = allocate(floats, sizeof(float));
    for (size_t i = 0; i < floats; i++) {
        mesh->colors.values[i] = (float)colors.numbers[i % (3 * colors.count)];
    }
}

static bool build_model(Compiler *compiler, const Node *node, Model *model)
{
    ModelPlacement as_it_is = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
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
        fault = mesh_builder_end_face(&builder, MESH_NONE);
    }
    mesh_builder_finish(&builder, model->meshes.items);
    mesh_builder_free(&builder);
    add_colors(model->meshes.items, vertex_colors_of(node));
    return !fault || fail_at_property(compiler, node, PROP_FACES, "%s", fault);
}

static uint64_t hash_values(uint64_t hash, const MeshAttribute *values, Attribute attribute)
{
    return hash_bytes(hash, values->values,
                      values->count * attribute_width(attribute) * sizeof(float));
}

static uint64_t hash_model(const Model *model)
{
    const Mesh *mesh = model->meshes.items;
    uint64_t hash =
        hash_bytes(0, mesh->positions.indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    hash = hash_values(hash, &mesh->positions, POSITION);
    hash = hash_values(hash, &mesh->normals, NORMAL);
    hash = hash_values(hash, &mesh->colors, COLOR);
    return hash_values(hash, &mesh->uvs[0], UV);
}

static uint64_t hash_vectors(uint64_t hash, VectorList list, size_t width)
{
    return hash_bytes(hash, list.numbers, list.count * width * sizeof(double));
}

static uint64_t hash_lists(const Node *node)
{
    uint64_t hash = hash_vectors(0, node_vectors(node, PROP_POSITIONS), 3);
    hash = hash_vectors(hash, node_vectors(node, PROP_NORMALS), 3);
    hash = hash_vectors(hash, node_vectors(node, PROP_UVS), 2);
    hash = hash_vectors(hash, vertex_colors_of(node), 3);
    IndexLists faces = node_index_lists(node, PROP_FACES);
    if (faces.count == 0) {
        return hash;
    }
    hash = hash_bytes(hash, faces.starts, (faces.count + 1) * sizeof(uint32_t));
    return hash_bytes(hash, faces.indices, faces.starts[faces.count] * sizeof(uint32_t));
}

Asset *inline_model(Compiler *compiler, const Node *node)
{
    uint64_t key = hash_lists(node);
    Asset *asset = asset_find(compiler->cache, key);
    if (asset) {
        return asset;
    }
    asset = asset_create(compiler->cache, ASSET_MODEL, NULL);
    if (!build_model(compiler, node, &asset->model)) {
        asset_free(asset);
        return NULL;
    }
    asset->key = hash_model(&asset->model);
    asset->info = model_info_make(&asset->model);
    asset_store(compiler->cache, key, asset);
    return asset;
}
