/* FBX, turned to +Y up and scaled to metres, with its Phong or PBR materials. Its cameras are left
 * out, since assimp does not tell which side of the picture their angle spans. */
#include "src/import/assimp/fbx_maps.h"
#include "src/import/assimp/fbx_nodes.h"
#include "src/import/assimp/fbx_records.h"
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

/* The names of a physically based shader's parameters, which assimp passes on unread. Those that
 * it lacks are NULL. */
typedef struct {
    const char *prefix;
    const char *color, *color_weight, *emission, *emission_weight;
    const char *roughness, *metallic, *ior, *transmission, *transmission_color, *thin;
    const char *clearcoat, *clearcoat_roughness;
} Shader;

static const Shader SHADERS[] = {
    /* Autodesk's Standard Surface */
    {"$raw.Maya|", "baseColor", "base", "emissionColor", "emission", "specularRoughness",
     "metalness", "specularIOR", "transmission", "transmissionColor", "thinWalled", "coat",
     "coatRoughness"},
    /* 3ds Max's Physical Material */
    {"$raw.3dsMax|Parameters|", "base_color", "base_weight", "emit_color", "emission", "roughness",
     "metalness", "trans_ior", "transparency", "trans_color", "thin_walled", "coating",
     "coat_roughness"},
    /* OpenPBR. Its emission is in nits, which the Phong values beside it have converted. */
    {"$raw.3dsMax|Parameters|", "base_color", "base_weight", NULL, NULL, "specular_roughness",
     "base_metalness", "specular_ior", "transmission_weight", "transmission_color",
     "geometry_thin_walled", "coat_weight", "coat_roughness"},
    /* 3ds Max's PBR Material and glTF Material */
    {"$raw.3dsMax|main|", "baseColor", .roughness = "roughness", .metallic = "metalness"},
};

static bool read_parameter(const struct aiMaterial *source, const Shader *shader, const char *name,
                           float *values, unsigned count)
{
    if (!name) {
        return false;
    }
    char *key = format_text("%s%s", shader->prefix, name);
    bool found = assimp_floats(source, values, count, key, 0, 0);
    release(key);
    return found;
}

static void read_weighted_color(const struct aiMaterial *source, const Shader *shader,
                                const char *name, const char *weight_name, float *color)
{
    float weight = 1;
    if (read_parameter(source, shader, name, color, 3)) {
        read_parameter(source, shader, weight_name, &weight, 1);
    }
    for (int i = 0; i < 3; i++) {
        color[i] *= weight;
    }
}

/* One colour serves both what is scattered and what is transmitted, so it is their blend. The Phong
 * values beside the shader have the transmission as an opacity, which must not count as well. */
static void read_transmission(const struct aiMaterial *source, const Shader *shader,
                              MeshMaterial *material)
{
    read_parameter(source, shader, shader->transmission, &material->transmission, 1);
    if (!(material->transmission > 0)) {
        return;
    }
    float tint[3] = {1, 1, 1};
    float thin = 0;
    read_parameter(source, shader, shader->transmission_color, tint, 3);
    read_parameter(source, shader, shader->thin, &thin, 1);
    for (int i = 0; i < 3; i++) {
        material->color[i] += material->transmission * (tint[i] - material->color[i]);
    }
    material->thin = thin != 0;
    material->opacity = 1;
}

static bool read_shader(const struct aiMaterial *source, const Shader *shader,
                        MeshMaterial *material)
{
    bool has_ior = read_parameter(source, shader, shader->ior, &material->ior, 1);
    if (!read_parameter(source, shader, shader->roughness, &material->roughness, 1) && !has_ior) {
        return false;
    }
    read_weighted_color(source, shader, shader->color, shader->color_weight, material->color);
    read_weighted_color(source, shader, shader->emission, shader->emission_weight,
                        material->emission);
    read_parameter(source, shader, shader->metallic, &material->metallic, 1);
    read_parameter(source, shader, shader->clearcoat, &material->clearcoat, 1);
    read_parameter(source, shader, shader->clearcoat_roughness, &material->clearcoat_roughness, 1);
    read_transmission(source, shader, material);
    float is_glossiness = 0;
    read_parameter(source, shader, "roughness_inv", &is_glossiness, 1);
    read_parameter(source, shader, "useGlossiness", &is_glossiness, 1); /* 2 for no */
    material->roughness = is_glossiness == 1 ? 1 - material->roughness : material->roughness;
    return true;
}

static void read_material(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    assimp_floats(source, material->color, 3, AI_MATKEY_COLOR_DIFFUSE);
    assimp_floats(source, material->color, 3, AI_MATKEY_BASE_COLOR);
    assimp_floats(source, material->emission, 3, AI_MATKEY_COLOR_EMISSIVE);
    assimp_floats(source, &material->opacity, 1, AI_MATKEY_OPACITY);
    assimp_floats(source, &material->metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    bool is_glossy = assimp_floats(source, &material->roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    for (size_t i = 0; i < COUNT_OF(SHADERS); i++) {
        is_glossy |= read_shader(source, &SHADERS[i], material);
    }
    read_blender_part(import, source, material);
    fbx_read_maps(import, source, material);
    if (is_glossy || material->metallic > 0 || material->roughness_map.path) {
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
