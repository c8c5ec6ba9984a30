/* The names and images of imported materials. */
#include <assimp/GltfMaterial.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/import/assimp/import.h"
#include "src/import/cursor.h"
#include "src/import/mesh/mesh_formats.h"

enum { OPENGL_NEAREST = 9728 };

MeshMaterial *import_new_material(Mesh *mesh, const char *name)
{
    uint32_t index = mesh_add_material(mesh, format_text("%s", name));
    if (mesh->triangle_count > 0) {
        mesh->triangle_materials = allocate(mesh->triangle_count, sizeof(uint32_t));
    }
    mesh->materials.items[index].defined = true;
    return &mesh->materials.items[index];
}

/* glTF refers to an embedded image as "*3", and FBX by the name that it had as a file. */
static size_t find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        return strtoul(name + 1, NULL, 10);
    }
    size_t index = 0;
    while (index < scene->mNumTextures &&
           strcmp(scene->mTextures[index]->mFilename.data, name) != 0) {
        index++;
    }
    return index;
}

/* Both formats embed whole image files, whose size assimp gives as the width. */
static void use_embedded(Import *import, size_t index, MeshMap *map)
{
    const struct aiTexture *texture = import->scene->mTextures[index];
    ModelImage *image = &import->model->images.items[index];
    if (!image->bytes) {
        image->bytes = word_copy(
            (Word){texture->pcData ? (const char *)texture->pcData : "", texture->mWidth});
        image->size = texture->mWidth;
    }
    map->embedded = image->bytes;
    map->image = index;
    map->embedded_size = texture->mWidth;
    map->path = format_text("%s#%zu.%s", import->path, index, texture->achFormatHint);
}

static void read_sampler(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                         MeshMap *map)
{
    float transform[5] = {0, 0, 1, 1, 0}; /* offset, scale and rotation */
    assimp_floats(source, transform, COUNT_OF(transform), AI_MATKEY_UVTRANSFORM(type, 0));
    if (transform[4] != 0) {
        import_warn(import, "ignored the rotation of the image", map->path);
    }
    for (int i = 0; i < 2; i++) {
        map->offset[i] = isfinite(transform[i]) ? transform[i] : 0;
        map->scale[i] = isfinite(transform[2 + i]) ? transform[2 + i] : 1;
    }
    /* Where the axes differ, repeating is right for both, but at the clamped one's edge. */
    int wrap_u = assimp_integer(source, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_U(type, 0));
    int wrap_v = assimp_integer(source, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_V(type, 0));
    int wraps[2] = {wrap_u, wrap_v};
    for (int i = 0; i < 2; i++) {
        map->wrap[i] = wraps[i] == aiTextureMapMode_Clamp    ? MESH_CLAMP
                       : wraps[i] == aiTextureMapMode_Mirror ? MESH_MIRROR
                                                             : MESH_REPEAT;
    }
    map->nearest =
        assimp_integer(source, 0, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0)) == OPENGL_NEAREST;
}

bool import_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                MeshMap *map)
{
    struct aiString name;
    if (!assimp_string(source, &name, AI_MATKEY_TEXTURE(type, 0)) || name.length == 0) {
        return false;
    }
    size_t embedded = find_embedded(import->scene, name.data);
    if (embedded < import->scene->mNumTextures) {
        use_embedded(import, embedded, map);
    } else {
        map->path = import->find_image(&import->model->sources, import->path, name.data);
    }
    if (!map->path) {
        import_warn(import, "cannot find the image", name.data);
        return false;
    }
    read_sampler(import, source, type, map);
    return true;
}
