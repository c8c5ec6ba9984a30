/* FBX, turned to +Y up and scaled to metres, with its Phong or PBR materials. Its cameras are left
 * out, since assimp does not tell which side of the picture their angle spans. */
#include <math.h>

#include "src/base/memory.h"
#include "src/import/assimp/import.h"
#include "src/import/companion.h"
#include "src/import/fbx/fbx_check.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/vertex_colors.h"
#include "src/import/model_formats.h"

static const void *find_setting(const struct aiScene *scene, const char *key, aiMetadataType type)
{
    const struct aiMetadata *settings = scene->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        if (strcmp(settings->mKeys[i].data, key) == 0 && settings->mValues[i].mType == type) {
            return settings->mValues[i].mData;
        }
    }
    return NULL;
}

static int32_t integer_setting(const struct aiScene *scene, const char *key, int32_t fallback)
{
    const int32_t *value = find_setting(scene, key, AI_INT32);
    return value ? *value : fallback;
}

/* assimp 5.2 only reports the axes and the unit, and later versions put them in the root's
 * transform, which holds nothing else. Replacing that is right for both. */
static void set_axes_and_unit(const struct aiScene *scene)
{
    static const char *const axis_keys[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const sign_keys[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    const float *centimetres = find_setting(scene, "UnitScaleFactor", AI_FLOAT);
    float metres = (centimetres && *centimetres > 0 ? *centimetres : 1) / 100;
    int32_t axes[3];
    unsigned named = 0;
    for (int row = 0; row < 3; row++) {
        axes[row] = integer_setting(scene, axis_keys[row], row);
        named |= axes[row] >= 0 && axes[row] < 3 ? 1u << axes[row] : 0;
    }
    bool are_all_named = named == 7;
    ai_real matrix[4][4] = {[3][3] = 1};
    for (int row = 0; row < 3; row++) {
        bool is_negative = are_all_named && integer_setting(scene, sign_keys[row], 1) < 0;
        matrix[row][are_all_named ? axes[row] : row] = is_negative ? -metres : metres;
    }
    memcpy(&scene->mRootNode->mTransformation, matrix, sizeof matrix);
}

/* A map replaces its value. PBR materials have their maps under other types than Phong ones. */
static void read_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                     MeshMap *map, float *value, size_t width)
{
    if (!map->path && import_map(import, source, type, map)) {
        for (size_t i = 0; i < width; i++) {
            value[i] = 1;
        }
    }
}

static void read_maps(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    read_map(import, source, aiTextureType_BASE_COLOR, &material->color_map, material->color, 3);
    read_map(import, source, aiTextureType_DIFFUSE, &material->color_map, material->color, 3);
    read_map(import, source, aiTextureType_EMISSION_COLOR, &material->emission_map,
             material->emission, 3);
    read_map(import, source, aiTextureType_EMISSIVE, &material->emission_map, material->emission,
             3);
    read_map(import, source, aiTextureType_OPACITY, &material->opacity_map, &material->opacity, 1);
    read_map(import, source, aiTextureType_METALNESS, &material->metallic_map, &material->metallic,
             1);
    read_map(import, source, aiTextureType_DIFFUSE_ROUGHNESS, &material->roughness_map,
             &material->roughness, 1);
    read_map(import, source, aiTextureType_NORMAL_CAMERA, &material->normal_map, NULL, 0);
    read_map(import, source, aiTextureType_NORMALS, &material->normal_map, NULL, 0);
    read_map(import, source, aiTextureType_HEIGHT, &material->bump_map, NULL, 0);
}

/* Blender stores its metallic value and its roughness map where others store something else. */
static void read_blender_part(Import *import, const struct aiMaterial *source,
                              MeshMaterial *material)
{
    const struct aiString *creator =
        find_setting(import->scene, "SourceAsset_Generator", AI_AISTRING);
    if (creator && strstr(creator->data, "Blender")) {
        assimp_floats(source, &material->metallic, 1, AI_MATKEY_REFLECTIVITY);
        read_map(import, source, aiTextureType_SHININESS, &material->roughness_map,
                 &material->roughness, 1);
    }
}

static void read_material(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    assimp_floats(source, material->color, 3, AI_MATKEY_COLOR_DIFFUSE);
    assimp_floats(source, material->color, 3, AI_MATKEY_BASE_COLOR);
    assimp_floats(source, material->emission, 3, AI_MATKEY_COLOR_EMISSIVE);
    assimp_floats(source, &material->opacity, 1, AI_MATKEY_OPACITY);
    assimp_floats(source, &material->metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    bool is_glossy = assimp_floats(source, &material->roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    read_blender_part(import, source, material);
    read_maps(import, source, material);
    if (is_glossy || material->metallic > 0 || material->roughness_map.path) {
        material->kind = MESH_PRINCIPLED;
    }
    mesh_material_clamp(material);
}

static bool read_mesh(Import *import, struct aiMesh *source, Mesh *mesh)
{
    if (!import_geometry(import, source, source->mName.data, 0, mesh)) {
        return false;
    }
    import_colors(source, mesh);
    vertex_colors_to_linear(mesh->colors.values, 3 * (size_t)mesh->colors.count, false);
    const struct aiMaterial *material = import->scene->mMaterials[source->mMaterialIndex];
    struct aiString name = {0};
    assimp_string(material, &name, AI_MATKEY_NAME);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0) {
        read_material(import, material, import_new_material(mesh, name.data));
    }
    return true;
}

static const char *node_name(const Import *import, const struct aiNode *node)
{
    (void)import;
    return node->mName.data;
}

static char *find_image(FileRecords *sources, const char *owner, const char *name)
{
    return companion_find(sources, owner, (Word){name, strlen(name)});
}

bool fbx_read(Model *model, const Contents *contents, Error *error)
{
    if (!fbx_check(contents, error)) {
        return false;
    }
    Import import = {
        .input = {.contents = contents, .suffix = ".fbx"},
        .adjust_scene = set_axes_and_unit,
        .read_mesh = read_mesh,
        .node_name = node_name,
        .find_image = find_image,
    };
    return import_model(model, import, error);
}
