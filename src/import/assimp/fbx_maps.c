#include "src/import/assimp/fbx_maps.h"

#include <fnmatch.h>

#include "src/import/cursor.h"

/* The parameters whose images assimp gives a type, or that could not change the picture. */
static const char *const KNOWN_PARAMETERS[] = {
    "Ambient*",
    "Bump",
    "DiffuseColor",
    "DisplacementColor",
    "Emissive*",
    "NormalMap",
    "Reflection*",
    "ShininessExponent",
    "Specular*",
    "Transparen*",
    "Maya|TEX_*",
    "Maya|*Texture",
    "Maya|baseColor",
    "Maya|emissionColor",
    "Maya|metalness",
    "Maya|normalCamera",
    "Maya|specularRoughness",
    "3dsMax|*|ambientOcclusionMap",
    "3dsMax|*|ao_map",
    "3dsMax|*|base_color_map",
    "3dsMax|*|bump_map",
    "3dsMax|*|glossiness_map",
    "3dsMax|*|mapM*",
    "3dsMax|*|metalness_map",
    "3dsMax|*|norm_map",
    "3dsMax|*|opacity_map",
    "3dsMax|*|roughness_map",
    "3dsMax|*|specular_map",
    "3dsMax|Parameters|emission_map",
    "3dsMax|main|emit_color_map",
};

static bool is_known(const char *parameter)
{
    for (size_t i = 0; i < COUNT_OF(KNOWN_PARAMETERS); i++) {
        if (fnmatch(KNOWN_PARAMETERS[i], parameter, 0) == 0) {
            return true;
        }
    }
    return false;
}

/* assimp also lists every map as "$raw.PARAMETER|file". A procedural one has no file name. */
static void warn_of_unread_maps(Import *import, const struct aiMaterial *source)
{
    for (unsigned i = 0; i < source->mNumProperties; i++) {
        const struct aiMaterialProperty *property = source->mProperties[i];
        const char *key = property->mKey.data;
        struct aiString file;
        if (fnmatch("$raw.*|file", key, 0) != 0 ||
            !assimp_string(source, &file, key, property->mSemantic, property->mIndex)) {
            continue;
        }
        char *parameter =
            word_copy((Word){key + strlen("$raw."), strlen(key) - strlen("$raw.|file")});
        if (file.length == 0 || !is_known(parameter)) {
            import_warn(import, "ignored the map of", parameter);
        }
        release(parameter);
    }
}

/* PBR materials have their maps under other types than Phong ones. */
void fbx_read_maps(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    import_map(import, source, aiTextureType_BASE_COLOR, &material->color_map, material->color, 3);
    import_map(import, source, aiTextureType_DIFFUSE, &material->color_map, material->color, 3);
    import_emission_map(import, source, aiTextureType_EMISSION_COLOR, material);
    import_emission_map(import, source, aiTextureType_EMISSIVE, material);
    import_map(import, source, aiTextureType_OPACITY, &material->opacity_map, &material->opacity,
               1);
    import_map(import, source, aiTextureType_METALNESS, &material->metallic_map,
               &material->metallic, 1);
    import_map(import, source, aiTextureType_DIFFUSE_ROUGHNESS, &material->roughness_map,
               &material->roughness, 1);
    import_map(import, source, aiTextureType_SPECULAR, &material->specular_map, NULL, 0);
    import_map(import, source, aiTextureType_NORMALS, &material->normal_map, NULL, 0);
    import_map(import, source, aiTextureType_NORMAL_CAMERA, &material->bump_map, NULL, 0);
    import_map(import, source, aiTextureType_HEIGHT, &material->bump_map, NULL, 0);
    import_ignore_map(import, source, aiTextureType_DISPLACEMENT, "displacement");
    import_ignore_map(import, source, aiTextureType_REFLECTION, "reflection");
    warn_of_unread_maps(import, source);
}
