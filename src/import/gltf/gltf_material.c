/* glTF's metal-rough materials, and the extensions that a MeshMaterial can hold. */
#include <assimp/GltfMaterial.h>

#include "src/base/memory.h"
#include "src/import/gltf/gltf_parts.h"
#include "src/import/mesh/mesh_formats.h"

enum { GREEN = 1, BLUE = 2, ALPHA = 3 };

unsigned gltf_uv_set(const struct aiMaterial *source)
{
    const enum aiTextureType types[] = {aiTextureType_DIFFUSE, aiTextureType_EMISSIVE,
                                        aiTextureType_NORMALS, aiTextureType_METALNESS};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        int set = assimp_integer(source, -1, AI_MATKEY_UVWSRC(types[i], 0));
        if (set >= 0) {
            return (unsigned)set;
        }
    }
    return 0;
}

static void read_map(Import *import, const struct aiMaterial *source, enum aiTextureType type,
                     MeshMaterial *material, MeshMap *map)
{
    int set = assimp_integer(source, -1, AI_MATKEY_UVWSRC(type, 0));
    if (set >= 0 && (unsigned)set != gltf_uv_set(source)) {
        import_warn(import,
                    "ignored a map that needs a second set of texture coordinates, in the material",
                    material->name);
    } else {
        import_map(import, source, type, map);
    }
}

static void read_alpha(Import *import, const struct aiMaterial *source, const Json *json,
                       MeshMaterial *material)
{
    const char *mode = json_string(json, "alphaMode", "OPAQUE");
    if (strcmp(mode, "MASK") == 0) {
        material->alpha_cutoff = (float)json_number(json, "alphaCutoff", 0.5);
    }
    if (strcmp(mode, "BLEND") == 0 || material->alpha_cutoff > 0) {
        float color[4] = {1, 1, 1, 1};
        assimp_floats(source, color, 4, AI_MATKEY_COLOR_DIFFUSE);
        material->opacity = color[ALPHA];
        read_map(import, source, aiTextureType_DIFFUSE, material, &material->opacity_map);
        material->opacity_map.channel = ALPHA;
    }
}

/* assimp 5.2 does not know the strength. */
static void read_emission(Import *import, const struct aiMaterial *source, const Json *json,
                          MeshMaterial *material)
{
    double strength =
        json_number(gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    assimp_floats(source, material->emission, 3, AI_MATKEY_COLOR_EMISSIVE);
    for (int i = 0; i < 3; i++) {
        material->emission[i] *= (float)strength;
    }
    read_map(import, source, aiTextureType_EMISSIVE, material, &material->emission_map);
}

static void read_reflection(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    material->kind = MESH_PRINCIPLED;
    assimp_floats(source, &material->ior, 1, AI_MATKEY_REFRACTI);
    assimp_floats(source, &material->clearcoat, 1, AI_MATKEY_CLEARCOAT_FACTOR);
    assimp_floats(source, &material->clearcoat_roughness, 1, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR);
    /* The older specular-glossiness model comes closest as a dielectric. */
    float glossiness = 0;
    if (assimp_floats(source, &glossiness, 1, AI_MATKEY_GLOSSINESS_FACTOR)) {
        material->roughness = 1 - glossiness;
        return;
    }
    assimp_floats(source, &material->metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    assimp_floats(source, &material->roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    read_map(import, source, aiTextureType_METALNESS, material, &material->metallic_map);
    read_map(import, source, aiTextureType_METALNESS, material, &material->roughness_map);
    material->metallic_map.channel = BLUE;
    material->roughness_map.channel = GREEN;
}

static void read_transmission(const struct aiMaterial *source, MeshMaterial *material)
{
    float thickness = 0;
    assimp_floats(source, &thickness, 1, AI_MATKEY_VOLUME_THICKNESS_FACTOR);
    assimp_floats(source, &material->transmission, 1, AI_MATKEY_TRANSMISSION_FACTOR);
    material->thin = material->transmission > 0 && thickness == 0;
}

void gltf_read_material(Import *import, const struct aiMaterial *source, const Json *json,
                        MeshMaterial *material)
{
    assimp_floats(source, material->color, 3, AI_MATKEY_COLOR_DIFFUSE);
    assimp_floats(source, &material->normal_scale, 1,
                  AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0));
    read_map(import, source, aiTextureType_DIFFUSE, material, &material->color_map);
    read_map(import, source, aiTextureType_NORMALS, material, &material->normal_map);
    read_alpha(import, source, json, material);
    read_emission(import, source, json, material);
    /* Unlit materials are mostly scans, which look best as plain diffuse. */
    if (!gltf_extension(json, "KHR_materials_unlit")) {
        read_reflection(import, source, material);
        read_transmission(source, material);
    }
    mesh_material_clamp(material);
}
