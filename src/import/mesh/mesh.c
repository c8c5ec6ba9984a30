/* Picks a mesh's reader by the file's name, and owns the parts of a Mesh. */
#include "src/import/mesh/mesh.h"

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/import/mesh/mesh_formats.h"

typedef struct {
    const char *suffix;
    bool (*read)(Mesh *mesh, const Contents *contents, Error *error);
} Format;

static const Format formats[] = {
    {".obj", obj_read}, {".ply", ply_read}, {".stl", stl_read}, {".xyz", xyz_read},
    {".pts", xyz_read}, {".asc", xyz_read}, {".csv", xyz_read}, {".txt", xyz_read},
};

const char *mesh_suffix(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index].suffix : NULL;
}

static bool read_by_suffix(Mesh *mesh, const Contents *contents, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (path_has_format(contents->path, formats[i].suffix)) {
            return formats[i].read(mesh, contents, error);
        }
    }
    return fail(error, STATUS_BAD_SCENE,
                "%s: unknown mesh format; the name must end in .obj, .ply, .stl or .xyz (or in "
                "those and .gz), or in .gltf, .glb, .fbx, .dae, .3mf or .serialized",
                contents->path);
}

bool mesh_read(Mesh *mesh, const char *path, Error *error)
{
    *mesh = (Mesh){0};
    Contents contents;
    if (!contents_read(&contents, path, error)) {
        return false;
    }
    contents_add_record(&contents, &mesh->sources);
    bool ok = read_by_suffix(mesh, &contents, error);
    contents_free(&contents);
    if (ok && mesh->positions.count == 0) {
        ok = fail(error, STATUS_BAD_SCENE, "%s: the file has no faces and no points", path);
    }
    if (!ok) {
        mesh_free(mesh);
    }
    return ok;
}

static size_t attribute_bytes(const Mesh *mesh, const MeshAttribute *attribute, size_t width)
{
    size_t indices = attribute->indices ? 3 * (size_t)mesh->triangle_count : 0;
    return width * attribute->count * sizeof(float) + indices * sizeof(uint32_t);
}

size_t mesh_bytes(const Mesh *mesh)
{
    size_t bytes =
        sizeof *mesh + attribute_bytes(mesh, &mesh->positions, 3) +
        attribute_bytes(mesh, &mesh->normals, 3) + attribute_bytes(mesh, &mesh->tangents, 4) +
        attribute_bytes(mesh, &mesh->colors, 3) + attribute_bytes(mesh, &mesh->alphas, 1);
    for (size_t i = 0; i < MESH_UV_SETS; i++) {
        bytes += attribute_bytes(mesh, &mesh->uvs[i], 2);
    }
    bytes += mesh->triangle_materials ? mesh->triangle_count * sizeof(uint32_t) : 0;
    bytes += mesh->parts.count * sizeof(MeshPart);
    return bytes + 2 * sizeof(uint32_t) * mesh->line_count;
}

static void free_attribute(MeshAttribute *attribute)
{
    release(attribute->values);
    release(attribute->indices);
}

void mesh_free(Mesh *mesh)
{
    free_attribute(&mesh->positions);
    free_attribute(&mesh->normals);
    free_attribute(&mesh->tangents);
    for (size_t i = 0; i < MESH_UV_SETS; i++) {
        free_attribute(&mesh->uvs[i]);
    }
    free_attribute(&mesh->colors);
    free_attribute(&mesh->alphas);
    release(mesh->triangle_materials);
    release(mesh->line_ends);
    array_free(&mesh->parts);
    for (size_t i = 0; i < mesh->materials.count; i++) {
        mesh_material_free(&mesh->materials.items[i]);
    }
    array_free(&mesh->materials);
    for (size_t i = 0; i < mesh->companions.count; i++) {
        release(mesh->companions.items[i]);
    }
    array_free(&mesh->companions);
    file_records_free(&mesh->sources);
    *mesh = (Mesh){0};
}

bool mesh_map_read(Texels *texels, const MeshMap *map, Error *error)
{
    if (map->embedded) {
        return texels_decode(texels, map->embedded, map->embedded_size, map->path, error);
    }
    return texels_read(texels, map->path, error);
}
