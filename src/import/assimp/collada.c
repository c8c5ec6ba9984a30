/* COLLADA, with the materials of its common profile. assimp turns it to +Y up and scales it to
 * metres. */
#include "src/import/assimp/collada_text.h"
#include "src/import/assimp/import.h"
#include "src/import/cursor.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/model_formats.h"

static bool is_black(const float *color)
{
    return color[0] <= 0 && color[1] <= 0 && color[2] <= 0;
}

/* SketchUp before 7.1 means the opposite of the specification by <transparency>. Other exporters
 * with that mistake show it only by writing 0 for what is opaque. */
static float read_opacity(const Import *import, const struct aiMaterial *source)
{
    float opacity = 1;
    bool is_stated = assimp_floats(source, &opacity, 1, AI_MATKEY_OPACITY);
    bool is_inverted = import_is_from(import, "Google SketchUp 5") ||
                       import_is_from(import, "Google SketchUp 6") ||
                       import_is_from(import, "Google SketchUp 7.0");
    opacity = is_stated && is_inverted && opacity < 1 ? 1 - opacity : opacity;
    return opacity > 0 ? opacity : 1;
}

/* A <blinn> may give its shininess as an eccentricity, from 0 to 1. */
static void read_highlight(Import *import, const struct aiMaterial *source, int shading,
                           MeshMaterial *material)
{
    float specular[3] = {0};
    float shininess = 0;
    assimp_floats(source, specular, 3, AI_MATKEY_COLOR_SPECULAR);
    assimp_floats(source, &shininess, 1, AI_MATKEY_SHININESS);
    if (!is_black(specular)) {
        bool is_eccentricity = shading == aiShadingMode_Blinn && shininess > 0 && shininess < 1;
        material->kind = MESH_PRINCIPLED;
        material->roughness = is_eccentricity ? shininess : roughness_of_exponent(shininess);
        import_map(import, source, aiTextureType_SPECULAR, &material->specular_map, NULL, 0);
    }
}

/* Blender writes a Principled BSDF as a <lambert>, with its metallic value as the reflectivity. For
 * others, that scales a mirror's colour, and an index makes what is transparent refract. */
static void read_metal_and_glass(const Import *import, const struct aiMaterial *source, int shading,
                                 MeshMaterial *material)
{
    bool is_blender = import_is_from(import, "Blender");
    float reflectivity = 0;
    float mirror[3] = {0};
    float ior = 1;
    assimp_floats(source, &reflectivity, 1, AI_MATKEY_REFLECTIVITY);
    assimp_floats(source, mirror, 3, AI_MATKEY_COLOR_REFLECTIVE);
    assimp_floats(source, &ior, 1, AI_MATKEY_REFRACTI);
    material->ior = ior > 1 ? ior : material->ior;
    if (is_blender && shading == aiShadingMode_Gouraud) {
        material->metallic = reflectivity;
    } else if (reflectivity > 0 && !is_black(mirror) && is_black(material->color)) {
        for (int i = 0; i < 3; i++) {
            material->color[i] = reflectivity * mirror[i];
        }
        material->metallic = 1;
        material->roughness = 0;
    }
    if (!is_blender && ior > 1 && material->opacity < 1) {
        material->transmission = 1 - material->opacity;
        material->opacity = 1;
        material->roughness = material->kind == MESH_DIFFUSE ? 0 : material->roughness;
    }
    if (material->transmission > 0 && is_black(material->color)) {
        material->color[0] = material->color[1] = material->color[2] = 1;
    }
    if (material->metallic > 0 || material->transmission > 0) {
        material->kind = MESH_PRINCIPLED;
    }
}

/* assimp calls a <bump> a normal map, but it may hold either kind. */
static void read_material(Import *import, const struct aiMaterial *source, MeshMaterial *material)
{
    assimp_floats(source, material->color, 3, AI_MATKEY_COLOR_DIFFUSE);
    assimp_floats(source, material->emission, 3, AI_MATKEY_COLOR_EMISSIVE);
    material->opacity = read_opacity(import, source);
    import_map(import, source, aiTextureType_DIFFUSE, &material->color_map, material->color, 3);
    import_emission_map(import, source, aiTextureType_EMISSIVE, material);
    import_map(import, source, aiTextureType_OPACITY, &material->opacity_map, &material->opacity,
               1);
    import_map(import, source, aiTextureType_NORMALS, &material->bump_map, NULL, 0);
    import_ignore_map(import, source, aiTextureType_REFLECTION, "reflection");
    int shading = assimp_integer(source, aiShadingMode_Gouraud, AI_MATKEY_SHADING_MODEL);
    if (shading == aiShadingMode_Phong || shading == aiShadingMode_Blinn) {
        read_highlight(import, source, shading, material);
    }
    read_metal_and_glass(import, source, shading, material);
    if (shading == aiShadingMode_NoShading && !is_black(material->emission)) {
        memset(material->color, 0, sizeof material->color);
    }
    material->tinted_by_vertices = !material->color_map.path;
}

bool collada_read(Model *model, const Contents *contents, Error *error)
{
    if (!cursor_open(&(Cursor){0}, contents, error)) {
        return false; /* assimp would call UTF-16 malformed */
    }
    Import import = {
        .contents = contents,
        .suffix = ".dae",
        .rewrite = collada_text_for_assimp,
        .read_material = read_material,
    };
    return import_model(model, import, error);
}
