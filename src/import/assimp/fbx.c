/* FBX, turned to +Y up and scaled to metres, with its Phong or PBR materials. Its cameras are left
 * out, since assimp does not tell which side of the picture their angle spans. */
#include "src/import/assimp/fbx_maps.h"
#include "src/import/assimp/fbx_nodes.h"
#include "src/import/assimp/fbx_records.h"
#include "src/import/assimp/fbx_shaders.h"
#include "src/import/model_formats.h"

static int32_t integer_setting(const struct aiScene *scene, const char *key, int32_t fallback)
{
    const int32_t *value = import_metadata(scene->mMetaData, key, AI_INT32);
    return value ? *value : fallback;
}

/* assimp 5.2 only reports the axes and the unit, and later versions put them in the root's
 * transform, which holds nothing else. Replacing that is right for both. */
static void set_axes_and_unit(const struct aiScene *scene)
{
    static const char *const axis_keys[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const sign_keys[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    const float *centimetres = import_metadata(scene->mMetaData, "UnitScaleFactor", AI_FLOAT);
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

static void adjust_scene(Import *import)
{
    set_axes_and_unit(import->scene);
    fbx_apply_inherit_types(import->scene);
    fbx_hide_nodes(import);
    fbx_records_warn_of_omissions(import->contents);
}

/* Blender stores its metallic value and its roughness map where others store something else. */
static void read_blender_part(Import *import, const struct aiMaterial *source,
                              MeshMaterial *material)
{
    if (!import_is_from(import, "Blender")) {
        import_ignore_map(import, source, aiTextureType_SHININESS, "shininess");
        return;
    }
    assimp_floats(source, &material->metallic, 1, AI_MATKEY_REFLECTIVITY);
    assimp_floats(source, &material->normal_scale, 1, AI_MATKEY_BUMPSCALING);
    import_map(import, source, aiTextureType_SHININESS, &material->roughness_map,
               &material->roughness, 1);
}

static void read_material(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    assimp_floats(source, material->color, 3, AI_MATKEY_COLOR_DIFFUSE);
    assimp_floats(source, material->color, 3, AI_MATKEY_BASE_COLOR);
    assimp_floats(source, material->emission, 3, AI_MATKEY_COLOR_EMISSIVE);
    assimp_floats(source, &material->opacity, 1, AI_MATKEY_OPACITY);
    assimp_floats(source, &material->metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    bool is_glossy = assimp_floats(source, &material->roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    const FbxShader *shader = fbx_find_shader(source);
    if (shader) {
        fbx_read_shader(source, shader, material);
    }
    read_blender_part(import, source, material);
    fbx_read_maps(import, source, material);
    if (shader) {
        fbx_read_further_lobes(import, source, shader, material);
    }
    if (shader || is_glossy || material->metallic > 0 || material->roughness_map.path) {
        material->kind = MESH_PRINCIPLED;
    }
}

bool fbx_read(Model *model, const Contents *contents, Error *error)
{
    Import import = {
        .contents = contents,
        .suffix = ".fbx",
        .rewrite = fbx_records_expose_visibility,
        .adjust_scene = adjust_scene,
        .read_material = read_material,
    };
    return import_model(model, import, error);
}
