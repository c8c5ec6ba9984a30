#include "src/import/assimp/fbx_shaders.h"

#include <math.h>

#include "src/import/mesh/mesh_formats.h"

/* The names of a shader's parameters. Those that it lacks are NULL. */
struct FbxShader {
    const char *prefix;
    const char *color, *color_weight, *emission, *emission_weight;
    const char *roughness, *metallic, *ior, *transmission, *transmission_color, *thin;
    const char *specular, *specular_color, *clearcoat, *clearcoat_roughness;
    const char *sheen, *sheen_weight, *sheen_roughness;
    const char *film_weight, *film_ior, *film_thickness;
    float film_nanometres; /* in a unit of that thickness */
    const char *abbe_number, *dispersion_weight, *subsurface;
};

static const FbxShader STANDARD_SURFACE = {
    .prefix = "$raw.Maya|",
    .color = "baseColor",
    .color_weight = "base",
    .emission = "emissionColor",
    .emission_weight = "emission",
    .roughness = "specularRoughness",
    .metallic = "metalness",
    .ior = "specularIOR",
    .transmission = "transmission",
    .transmission_color = "transmissionColor",
    .thin = "thinWalled",
    .specular = "specular",
    .specular_color = "specularColor",
    .clearcoat = "coat",
    .clearcoat_roughness = "coatRoughness",
    .sheen = "sheenColor",
    .sheen_weight = "sheen",
    .sheen_roughness = "sheenRoughness",
    .film_ior = "thinFilmIOR",
    .film_thickness = "thinFilmThickness",
    .film_nanometres = 1,
    .abbe_number = "transmissionDispersion",
    .subsurface = "subsurface",
};

static const FbxShader MAX_PHYSICAL = {
    .prefix = "$raw.3dsMax|Parameters|",
    .color = "base_color",
    .color_weight = "base_weight",
    .emission = "emit_color",
    .emission_weight = "emission",
    .roughness = "roughness",
    .metallic = "metalness",
    .ior = "trans_ior",
    .transmission = "transparency",
    .transmission_color = "trans_color",
    .thin = "thin_walled",
    .specular = "reflectivity",
    .specular_color = "refl_color",
    .clearcoat = "coating",
    .clearcoat_roughness = "coat_roughness",
    .sheen = "sheen_color",
    .sheen_weight = "sheen",
    .sheen_roughness = "sheen_roughness",
    .film_weight = "thin_film",
    .film_ior = "thin_film_ior",
    .film_thickness = "thin_film_thickness",
    .film_nanometres = 1,
    .subsurface = "scattering",
};

/* Its emission is in nits, which the Phong values beside it have converted. */
static const FbxShader MAX_OPENPBR = {
    .prefix = "$raw.3dsMax|Parameters|",
    .color = "base_color",
    .color_weight = "base_weight",
    .roughness = "specular_roughness",
    .metallic = "base_metalness",
    .ior = "specular_ior",
    .transmission = "transmission_weight",
    .transmission_color = "transmission_color",
    .thin = "geometry_thin_walled",
    .specular = "specular_weight",
    .specular_color = "specular_color",
    .clearcoat = "coat_weight",
    .clearcoat_roughness = "coat_roughness",
    .sheen = "fuzz_color",
    .sheen_weight = "fuzz_weight",
    .sheen_roughness = "fuzz_roughness",
    .film_weight = "thin_film_weight",
    .film_ior = "thin_film_ior",
    .film_thickness = "thin_film_thickness",
    .film_nanometres = 1000,
    .abbe_number = "transmission_dispersion_abbe_number",
    .dispersion_weight = "transmission_dispersion_scale",
    .subsurface = "subsurface_weight",
};

/* 3ds Max's PBR Material and glTF Material. */
static const FbxShader MAX_PBR = {
    .prefix = "$raw.3dsMax|main|",
    .color = "baseColor",
    .roughness = "roughness",
    .metallic = "metalness",
};

static bool read_parameter(const struct aiMaterial *source, const FbxShader *shader,
                           const char *name, float *values, unsigned count)
{
    if (!name) {
        return false;
    }
    char *key = format_text("%s%s", shader->prefix, name);
    bool found = assimp_floats(source, values, count, key, 0, 0);
    release(key);
    return found;
}

static void read_weighted_color(const struct aiMaterial *source, const FbxShader *shader,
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
static void read_transmission(const struct aiMaterial *source, const FbxShader *shader,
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

static float number_or(const struct aiMaterial *source, const FbxShader *shader, const char *name,
                       float fallback)
{
    read_parameter(source, shader, name, &fallback, 1);
    return fallback;
}

static void read_thin_film(const struct aiMaterial *source, const FbxShader *shader,
                           MeshMaterial *material)
{
    float thickness = number_or(source, shader, shader->film_thickness, 0);
    if (thickness > 0) {
        material->iridescence =
            shader->film_weight ? number_or(source, shader, shader->film_weight, 0) : 1;
        material->iridescence_thickness = thickness * shader->film_nanometres;
        read_parameter(source, shader, shader->film_ior, &material->iridescence_ior, 1);
    }
}

/* Only Standard Surface and OpenPBR have these names, and each has a formula of its own. */
static void read_anisotropy(const struct aiMaterial *source, const FbxShader *shader,
                            MeshMaterial *material)
{
    float standard = number_or(source, shader, "specularAnisotropy", 0);
    float open_pbr = number_or(source, shader, "specular_roughness_anisotropy", 0);
    if (standard > 0) {
        mesh_material_stretch_as_disney(material, standard);
        material->anisotropy_rotation = 360 * number_or(source, shader, "specularRotation", 0);
    } else if (open_pbr > 0) {
        float ratio = fmaxf(1 - open_pbr, 0);
        float along = sqrtf(2 / (1 + ratio * ratio));
        mesh_material_stretch(material, along, ratio * along);
    }
}

void fbx_read_further_lobes(Import *import, const struct aiMaterial *source,
                            const FbxShader *shader, MeshMaterial *material)
{
    read_weighted_color(source, shader, shader->sheen, shader->sheen_weight, material->sheen);
    read_parameter(source, shader, shader->sheen_roughness, &material->sheen_roughness, 1);
    read_thin_film(source, shader, material);
    read_anisotropy(source, shader, material);
    float abbe_number = number_or(source, shader, shader->abbe_number, 0);
    if (abbe_number > 0) {
        material->dispersion =
            number_or(source, shader, shader->dispersion_weight, 1) * 20 / abbe_number;
    }
    if (number_or(source, shader, shader->subsurface, 0) > 0) {
        import_warn_of_first(import, "ignored subsurface scattering, as in the material",
                             material->name);
    }
}

const FbxShader *fbx_find_shader(const struct aiMaterial *source)
{
    static const FbxShader *const shaders[] = {&MAX_PBR, &MAX_OPENPBR, &MAX_PHYSICAL,
                                               &STANDARD_SURFACE};
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        float value;
        if (read_parameter(source, shaders[i], shaders[i]->ior, &value, 1) ||
            read_parameter(source, shaders[i], shaders[i]->roughness, &value, 1)) {
            return shaders[i];
        }
    }
    return NULL;
}

void fbx_read_shader(const struct aiMaterial *source, const FbxShader *shader,
                     MeshMaterial *material)
{
    read_parameter(source, shader, shader->ior, &material->ior, 1);
    read_parameter(source, shader, shader->roughness, &material->roughness, 1);
    read_weighted_color(source, shader, shader->color, shader->color_weight, material->color);
    read_weighted_color(source, shader, shader->emission, shader->emission_weight,
                        material->emission);
    read_parameter(source, shader, shader->metallic, &material->metallic, 1);
    read_parameter(source, shader, shader->specular, &material->specular, 1);
    read_parameter(source, shader, shader->specular_color, material->specular_color, 3);
    read_parameter(source, shader, shader->clearcoat, &material->clearcoat, 1);
    read_parameter(source, shader, shader->clearcoat_roughness, &material->clearcoat_roughness, 1);
    read_transmission(source, shader, material);
    float is_glossiness = 0;
    read_parameter(source, shader, "roughness_inv", &is_glossiness, 1);
    read_parameter(source, shader, "useGlossiness", &is_glossiness, 1); /* 2 for no */
    material->roughness = is_glossiness == 1 ? 1 - material->roughness : material->roughness;
}
