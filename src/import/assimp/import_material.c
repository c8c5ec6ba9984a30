/* The images of imported materials. */
#include <math.h>

#include "src/import/assimp/import.h"
#include "src/import/companion.h"

/* An embedded image is referred to as "*3", or by the name that it had as a file. */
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
    int wrap_u = assimp_integer(source, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_U(type, 0));
    int wrap_v = assimp_integer(source, aiTextureMapMode_Wrap, AI_MATKEY_MAPPINGMODE_V(type, 0));
    int wraps[2] = {wrap_u, wrap_v};
    for (int i = 0; i < 2; i++) {
        map->wrap[i] = wraps[i] == aiTextureMapMode_Clamp    ? MESH_CLAMP
                       : wraps[i] == aiTextureMapMode_Mirror ? MESH_MIRROR
                                                             : MESH_REPEAT;
    }
    map->uv_set = (uint32_t)assimp_integer(source, 0, AI_MATKEY_UVWSRC(type, 0));
}

void import_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                MeshMap *map, float *value, size_t width)
{
    struct aiString name;
    if (map->path || !assimp_string(source, &name, AI_MATKEY_TEXTURE(type, 0)) ||
        name.length == 0) {
        return;
    }
    size_t embedded = find_embedded(import->scene, name.data);
    if (embedded < import->scene->mNumTextures) {
        use_embedded(import, embedded, map);
    } else {
        Word file = {name.data, strlen(name.data)};
        map->path = companion_find(&import->model->sources, import->path, file);
    }
    if (!map->path) {
        import_warn(import, "cannot find the image", name.data);
        return;
    }
    read_sampler(import, source, type, map);
    for (size_t i = 0; i < width; i++) {
        value[i] = 1;
    }
    if (assimp_string(source, &name, AI_MATKEY_TEXTURE(type, 1))) {
        import_warn(import, "ignored the layers over the image", map->path);
    }
}

/* The value beside an image is often white, and would make the whole surface a lamp. */
void import_emission_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                         MeshMaterial *material)
{
    import_map(import, source, type, &material->emission_map, material->emission, 3);
    struct aiString name;
    if (!material->emission_map.path && assimp_string(source, &name, AI_MATKEY_TEXTURE(type, 0))) {
        memset(material->emission, 0, sizeof material->emission);
    }
}

void import_ignore_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                       const char *what)
{
    struct aiString name;
    if (assimp_string(source, &name, AI_MATKEY_TEXTURE(type, 0)) && name.length > 0) {
        char *problem = format_text("ignored %s maps, such as", what);
        import_warn_of_first(import, problem, name.data);
        release(problem);
    }
}
