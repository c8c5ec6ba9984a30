/* Each struct goes as it is, and then whatever its pointers point to. A new pointer in any of them
 * but Mesh needs a line here. */
#include "src/import/isolation/model_transfer.h"

#include <math.h>
#include <string.h>

static void require(Channel *channel, bool is_valid)
{
    channel->is_broken |= !channel->is_sender && !is_valid;
}

static char *transfer_name(Channel *channel, char *name)
{
    name = channel_text(channel, name);
    require(channel, name != NULL);
    return name;
}

static bool is_finite_transform(double transform[3][4])
{
    bool is_finite = true;
    for (int i = 0; i < 12; i++) {
        is_finite &= isfinite(transform[i / 4][i % 4]) != 0;
    }
    return is_finite;
}

static void transfer_map(Channel *channel, const Model *model, MeshMap *map)
{
    map->path = channel_text(channel, map->path);
    require(channel, map->channel >= -1 && map->channel <= 3 && map->uv_set < MESH_UV_SETS);
    if (!map->embedded) {
        return;
    }
    const ModelImage *image =
        map->image < model->images.count ? &model->images.items[map->image] : NULL;
    map->embedded = image ? image->bytes : NULL;
    require(channel, map->path && map->embedded && map->embedded_size == image->size);
}

static void transfer_material(Channel *channel, const Model *model, MeshMaterial *material)
{
    material->name = transfer_name(channel, material->name);
    require(channel, material->kind <= MESH_PRINCIPLED);
    for (int i = 0; i < MESH_MAP_COUNT; i++) {
        transfer_map(channel, model, mesh_material_map(material, i));
    }
}

static void transfer_attribute(Channel *channel, const Mesh *mesh, MeshAttribute *attribute,
                               size_t width)
{
    channel_bytes(channel, &attribute->count, sizeof attribute->count);
    attribute->values =
        channel_block(channel, attribute->values, attribute->count, width * sizeof(float));
    attribute->indices =
        channel_block(channel, attribute->indices, mesh->triangle_count, 3 * sizeof(uint32_t));
}

static bool are_indices_valid(const uint32_t *indices, size_t count, size_t limit, bool may_be_none)
{
    bool are_valid = true;
    for (size_t i = 0; indices && i < count; i++) {
        are_valid &= indices[i] < limit || (may_be_none && indices[i] == MESH_NONE);
    }
    return are_valid;
}

static bool is_attribute_valid(const Mesh *mesh, const MeshAttribute *attribute, size_t width)
{
    if (!attribute->values) {
        return attribute->count == 0 && !attribute->indices;
    }
    bool is_finite = true;
    for (size_t i = 0; i < attribute->count * width; i++) {
        is_finite &= isfinite(attribute->values[i]) != 0;
    }
    return is_finite && (attribute->indices || attribute->count >= mesh->positions.count) &&
           are_indices_valid(attribute->indices, 3 * (size_t)mesh->triangle_count, attribute->count,
                             attribute != &mesh->positions);
}

static bool is_mesh_valid(const Mesh *mesh)
{
    bool has_valid_uvs = true;
    for (size_t i = 0; i < MESH_UV_SETS; i++) {
        has_valid_uvs &= is_attribute_valid(mesh, &mesh->uvs[i], 2);
    }
    return mesh->positions.count > 0 && (mesh->triangle_count == 0 || mesh->positions.indices) &&
           is_attribute_valid(mesh, &mesh->positions, 3) &&
           is_attribute_valid(mesh, &mesh->normals, 3) && has_valid_uvs &&
           is_attribute_valid(mesh, &mesh->colors, 3) &&
           are_indices_valid(mesh->triangle_materials, mesh->triangle_count, mesh->materials.count,
                             true);
}

static void transfer_mesh(Channel *channel, const Model *model, Mesh *mesh)
{
    if (!channel->is_sender) {
        *mesh = (Mesh){.triangle_count = mesh->triangle_count};
    }
    transfer_attribute(channel, mesh, &mesh->positions, 3);
    transfer_attribute(channel, mesh, &mesh->normals, 3);
    for (size_t i = 0; i < MESH_UV_SETS; i++) {
        transfer_attribute(channel, mesh, &mesh->uvs[i], 2);
    }
    transfer_attribute(channel, mesh, &mesh->colors, 3);
    mesh->triangle_materials =
        channel_block(channel, mesh->triangle_materials, mesh->triangle_count, sizeof(uint32_t));
    channel_array(channel, &mesh->materials);
    for (size_t i = 0; i < mesh->materials.count; i++) {
        transfer_material(channel, model, &mesh->materials.items[i]);
    }
    require(channel, channel->is_sender || is_mesh_valid(mesh));
}

static void transfer_nodes(Channel *channel, Model *model)
{
    channel_array(channel, &model->placements);
    for (size_t i = 0; i < model->placements.count; i++) {
        ModelPlacement *placement = &model->placements.items[i];
        placement->name = transfer_name(channel, placement->name);
        require(channel,
                placement->mesh < model->meshes.count && is_finite_transform(placement->transform));
    }
}

void model_transfer(Channel *channel, Model *model)
{
    channel_array(channel, &model->images);
    for (size_t i = 0; i < model->images.count; i++) {
        ModelImage *image = &model->images.items[i];
        image->bytes = channel_block(channel, image->bytes, image->size, 1);
    }
    channel_array(channel, &model->meshes);
    for (size_t i = 0; i < model->meshes.count; i++) {
        transfer_mesh(channel, model, &model->meshes.items[i]);
    }
    transfer_nodes(channel, model);
    channel_array(channel, &model->sources);
    for (size_t i = 0; i < model->sources.count; i++) {
        FileRecord *record = &model->sources.items[i];
        record->path = transfer_name(channel, record->path);
        require(channel, record->path && record->stamp.folder_length <= strlen(record->path));
    }
}
