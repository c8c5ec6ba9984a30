/* Materials. To honour another property, give MeshMaterial a field and the tables here a row. A
 * property of an extension that has no row gets a warning. */
#include <math.h>

#include "src/import/gltf/parts.h"
#include "src/import/mesh/mesh_formats.h"

#define METAL_ROUGH "pbrMetallicRoughness"
#define SPEC_GLOSS "KHR_materials_pbrSpecularGlossiness"
#define ANISOTROPY "KHR_materials_anisotropy"
#define CLEARCOAT "KHR_materials_clearcoat"
#define DIFFUSE_TRANSMISSION "KHR_materials_diffuse_transmission"
#define DISPERSION "KHR_materials_dispersion"
#define IRIDESCENCE "KHR_materials_iridescence"
#define SHEEN "KHR_materials_sheen"
#define SPECULAR "KHR_materials_specular"
#define TRANSMISSION "KHR_materials_transmission"
#define VOLUME "KHR_materials_volume"
#define UNLIT "KHR_materials_unlit"

enum { RGB = -1, RED, GREEN, BLUE, ALPHA };

/* A MeshMaterial, and the values that reach one only in combination. */
typedef struct {
    MeshMaterial mesh;
    float base_color[4];
    float emissive_strength;
    float anisotropy_radians;
    float thickness;
    float attenuation_color[3];
    float attenuation_distance;
} Values;

typedef enum { PROPERTY_NUMBERS, PROPERTY_MAP, PROPERTY_MAP_SCALE, PROPERTY_NEEDLESS } PropertyKind;

typedef struct {
    const char *owner; /* an extension, a member of the material, or "" for the material itself */
    const char *name;
    PropertyKind kind;
    size_t offset;   /* in Values */
    int count;       /* of the numbers, or which channel of the map */
    float otherwise; /* each number's default, where the owner is there */
} MaterialProperty;

#define NUMBERS(field, count, otherwise) PROPERTY_NUMBERS, offsetof(Values, field), count, otherwise
#define MAP(field, channel) PROPERTY_MAP, offsetof(Values, mesh.field), channel, 0
#define MAP_SCALE(field) PROPERTY_MAP_SCALE, offsetof(Values, mesh.field), 1, 1
#define NEEDLESS PROPERTY_NEEDLESS, 0, 0, 0

/* A path tracer finds occlusion and thickness for itself, so it needs no map of either. */
static const MaterialProperty properties[] = {
    {"", "emissiveFactor", NUMBERS(mesh.emission, 3, 0)},
    {"", "emissiveTexture", MAP(emission_map, RGB)},
    {"", "normalTexture", MAP(normal_map, RGB)},
    {"", "normalTexture", MAP_SCALE(normal_scale)},

    {METAL_ROUGH, "baseColorFactor", NUMBERS(base_color, 4, 1)},
    {METAL_ROUGH, "baseColorTexture", MAP(color_map, RGB)},
    {METAL_ROUGH, "metallicFactor", NUMBERS(mesh.metallic, 1, 1)},
    {METAL_ROUGH, "roughnessFactor", NUMBERS(mesh.roughness, 1, 1)},
    {METAL_ROUGH, "metallicRoughnessTexture", MAP(metallic_map, BLUE)},
    {METAL_ROUGH, "metallicRoughnessTexture", MAP(roughness_map, GREEN)},

    {SPEC_GLOSS, "diffuseFactor", NUMBERS(base_color, 4, 1)},
    {SPEC_GLOSS, "diffuseTexture", MAP(color_map, RGB)},
    {SPEC_GLOSS, "specularFactor", NUMBERS(mesh.specular_color, 3, 1)},
    {SPEC_GLOSS, "glossinessFactor", NUMBERS(mesh.roughness, 1, 1)},
    {SPEC_GLOSS, "specularGlossinessTexture", MAP(specular_color_map, RGB)},
    {SPEC_GLOSS, "specularGlossinessTexture", MAP(roughness_map, ALPHA)},

    {CLEARCOAT, "clearcoatFactor", NUMBERS(mesh.clearcoat, 1, 0)},
    {CLEARCOAT, "clearcoatTexture", MAP(clearcoat_map, RED)},
    {CLEARCOAT, "clearcoatRoughnessFactor", NUMBERS(mesh.clearcoat_roughness, 1, 0)},
    {CLEARCOAT, "clearcoatRoughnessTexture", MAP(clearcoat_roughness_map, GREEN)},
    {CLEARCOAT, "clearcoatNormalTexture", MAP(clearcoat_normal_map, RGB)},
    {CLEARCOAT, "clearcoatNormalTexture", MAP_SCALE(clearcoat_normal_scale)},

    {SHEEN, "sheenColorFactor", NUMBERS(mesh.sheen, 3, 0)},
    {SHEEN, "sheenColorTexture", MAP(sheen_map, RGB)},
    {SHEEN, "sheenRoughnessFactor", NUMBERS(mesh.sheen_roughness, 1, 0)},
    {SHEEN, "sheenRoughnessTexture", MAP(sheen_roughness_map, ALPHA)},

    {ANISOTROPY, "anisotropyStrength", NUMBERS(mesh.anisotropy, 1, 0)},
    {ANISOTROPY, "anisotropyRotation", NUMBERS(anisotropy_radians, 1, 0)},
    {ANISOTROPY, "anisotropyTexture", MAP(anisotropy_map, BLUE)},
    {ANISOTROPY, "anisotropyTexture", MAP(anisotropy_direction_map, RGB)},

    {IRIDESCENCE, "iridescenceFactor", NUMBERS(mesh.iridescence, 1, 0)},
    {IRIDESCENCE, "iridescenceTexture", MAP(iridescence_map, RED)},
    {IRIDESCENCE, "iridescenceIor", NUMBERS(mesh.iridescence_ior, 1, 1.3f)},
    {IRIDESCENCE, "iridescenceThicknessMinimum", NUMBERS(mesh.thinnest_film, 1, 100)},
    {IRIDESCENCE, "iridescenceThicknessMaximum", NUMBERS(mesh.iridescence_thickness, 1, 400)},
    {IRIDESCENCE, "iridescenceThicknessTexture", MAP(iridescence_thickness_map, GREEN)},

    {DIFFUSE_TRANSMISSION, "diffuseTransmissionFactor", NUMBERS(mesh.diffuse_transmission, 1, 0)},
    {DIFFUSE_TRANSMISSION, "diffuseTransmissionTexture", MAP(diffuse_transmission_map, ALPHA)},
    {DIFFUSE_TRANSMISSION, "diffuseTransmissionColorFactor",
     NUMBERS(mesh.diffuse_transmission_color, 3, 1)},
    {DIFFUSE_TRANSMISSION, "diffuseTransmissionColorTexture",
     MAP(diffuse_transmission_color_map, RGB)},

    {DISPERSION, "dispersion", NUMBERS(mesh.dispersion, 1, 0)},
    {"KHR_materials_emissive_strength", "emissiveStrength", NUMBERS(emissive_strength, 1, 1)},
    {"KHR_materials_ior", "ior", NUMBERS(mesh.ior, 1, 1.5f)},

    {SPECULAR, "specularFactor", NUMBERS(mesh.specular, 1, 1)},
    {SPECULAR, "specularTexture", MAP(specular_map, ALPHA)},
    {SPECULAR, "specularColorFactor", NUMBERS(mesh.specular_color, 3, 1)},
    {SPECULAR, "specularColorTexture", MAP(specular_color_map, RGB)},

    {TRANSMISSION, "transmissionFactor", NUMBERS(mesh.transmission, 1, 0)},
    {TRANSMISSION, "transmissionTexture", MAP(transmission_map, RED)},
    {VOLUME, "thicknessFactor", NUMBERS(thickness, 1, 0)},
    {VOLUME, "thicknessTexture", NEEDLESS},
    {VOLUME, "attenuationColor", NUMBERS(attenuation_color, 3, 1)},
    {VOLUME, "attenuationDistance", NUMBERS(attenuation_distance, 1, INFINITY)},

    {UNLIT, "", NEEDLESS},
};

/* Extensions that do nothing while this factor is 0, as it is by default. */
static const char *const switches[][2] = {
    {ANISOTROPY, "anisotropyStrength"},
    {CLEARCOAT, "clearcoatFactor"},
    {DIFFUSE_TRANSMISSION, "diffuseTransmissionFactor"},
    {DISPERSION, "dispersion"},
    {IRIDESCENCE, "iridescenceFactor"},
    {SHEEN, "sheenColorFactor"},
};

/* What is no number is not 0, so that reading it gives its error. */
static bool is_zero(const json_t *factor)
{
    for (size_t i = 0; i < json_array_size(factor); i++) {
        const json_t *item = json_array_get(factor, i);
        if (!json_is_real(item) || json_real_value(item) != 0) {
            return false;
        }
    }
    return json_is_real(factor) ? json_real_value(factor) == 0
                                : !factor || json_is_null(factor) || json_is_array(factor);
}

static bool is_switched_off(const char *name, const json_t *extension)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(name, switches[i][0]) == 0) {
            return is_zero(json_object_get(extension, switches[i][1]));
        }
    }
    return false;
}

/* With a NULL name, whether the owner has any. */
static bool has_row(const char *owner, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (strcmp(properties[i].owner, owner) == 0 &&
            (!name || strcmp(properties[i].name, name) == 0)) {
            return true;
        }
    }
    return false;
}

static void warn_of_extension(Gltf *gltf, const char *name, json_t *extension)
{
    if (is_switched_off(name, extension)) {
        return;
    }
    if (!has_row(name, NULL)) {
        gltf_note_extension(gltf, name);
        return;
    }
    for (void *at = json_object_iter(extension); at; at = json_object_iter_next(extension, at)) {
        const char *key = json_object_iter_key(at);
        bool is_empty = json_is_null(json_object_iter_value(at));
        if (!is_empty && !has_row(name, key) && strcmp(key, "extras") != 0 &&
            strcmp(key, "extensions") != 0) {
            gltf_warn(gltf, "ignored %s in %s, which is not supported", key, name);
        }
    }
}

/* NULL if the material lacks it, or has it switched off. Specular-glossiness takes the place of
 * metal-roughness, which is then only a fallback, and excludes KHR_materials_specular. */
static json_t *find_owner(Gltf *gltf, json_t *material, const char *owner)
{
    bool is_excluded = strcmp(owner, METAL_ROUGH) == 0 || strcmp(owner, SPECULAR) == 0;
    if (is_excluded && gltf_extension(gltf, material, SPEC_GLOSS)) {
        return NULL;
    }
    if (strchr(owner, '_')) {
        json_t *extension = gltf_extension(gltf, material, owner);
        return is_switched_off(owner, extension) ? NULL : extension;
    }
    return owner[0] ? gltf_object(gltf, material, owner) : material;
}

static void read_numbers(Gltf *gltf, json_t *owner, const MaterialProperty *property, float *field)
{
    double otherwise = (double)property->otherwise;
    double numbers[] = {otherwise, otherwise, otherwise, otherwise};
    size_t count = (size_t)property->count;
    if (count == 1) {
        numbers[0] = gltf_number(gltf, owner, property->name, otherwise);
    } else {
        /* Some exporters leave out a colour's alpha. */
        bool is_rgb = json_array_size(json_object_get(owner, property->name)) == 3;
        gltf_numbers(gltf, owner, property->name, numbers, is_rgb ? 3 : count);
    }
    for (size_t i = 0; i < count; i++) {
        field[i] = narrow_to_float(numbers[i]);
    }
}

static void read_properties(Gltf *gltf, json_t *material, bool has_faces, Values *values)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        const MaterialProperty *property = &properties[i];
        json_t *owner = find_owner(gltf, material, property->owner);
        void *field = (char *)values + property->offset;
        bool is_of_map = property->kind == PROPERTY_MAP || property->kind == PROPERTY_MAP_SCALE;
        json_t *texture = is_of_map ? gltf_object(gltf, owner, property->name) : NULL;
        if (owner && property->kind == PROPERTY_NUMBERS) {
            read_numbers(gltf, owner, property, field);
        } else if (texture && property->kind == PROPERTY_MAP_SCALE) {
            *(float *)field = narrow_to_float(gltf_number(gltf, texture, "scale", 1));
        } else if (texture && !has_faces) {
            gltf_warn(gltf, "ignored the %s of points or lines", property->name);
        } else if (texture) {
            gltf_read_map(gltf, texture, field);
            ((MeshMap *)field)->channel = property->count;
        }
    }
}

static MeshMap copy_map(const MeshMap *map, int channel)
{
    MeshMap copy = *map;
    copy.path = map->path ? format_text("%s", map->path) : NULL;
    copy.channel = channel;
    return copy;
}

static void apply_alpha_mode(Gltf *gltf, json_t *json, MaterialUse use, Values *values)
{
    enum { OPAQUE, MASK, BLEND };
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    MeshMaterial *material = &values->mesh;
    size_t mode = gltf_choice(gltf, json, "alphaMode", modes, COUNT_OF(modes));
    if (mode == MASK) {
        material->alpha_cutoff =
            (float)fmin(fmax(gltf_number(gltf, json, "alphaCutoff", 0.5), 0), 2);
    }
    if (mode == BLEND || material->alpha_cutoff > 0) {
        material->opacity = values->base_color[ALPHA];
        material->opacity_map = copy_map(&material->color_map, ALPHA);
        material->faded_by_vertices = use.has_alphas;
    }
}

/* By the Beer-Lambert law, white light has the attenuation colour after that distance. */
static void apply_volume(Values *values)
{
    const float darkest = 1e-6f;
    MeshMaterial *material = &values->mesh;
    material->thin = material->transmission > 0 && !(values->thickness > 0);
    for (int i = 0; i < 3 && values->thickness > 0 && values->attenuation_distance > 0; i++) {
        material->absorption[i] =
            -logf(fmaxf(values->attenuation_color[i], darkest)) / values->attenuation_distance;
    }
}

/* An unlit surface shows its base colour whatever the lights, so it emits that and reflects
 * nothing. */
static void make_unlit(MeshMaterial *material)
{
    MeshMaterial unlit = mesh_material_make(format_text("%s", material->name));
    memcpy(unlit.emission, material->color, sizeof unlit.emission);
    memset(unlit.color, 0, sizeof unlit.color);
    unlit.emission_map = copy_map(&material->color_map, RGB);
    unlit.emission_tinted_by_vertices = material->tinted_by_vertices;
    unlit.opacity = material->opacity;
    unlit.opacity_map = copy_map(&material->opacity_map, ALPHA);
    unlit.alpha_cutoff = material->alpha_cutoff;
    unlit.faded_by_vertices = material->faded_by_vertices;
    mesh_material_free(material);
    unlit.is_unlit = true;
    *material = unlit;
}

static MeshMaterial read_material(Gltf *gltf, json_t *json, MaterialUse use)
{
    Values values = {.mesh = mesh_material_make(format_text("%s", gltf_name(json))),
                     .base_color = {1, 1, 1, 1},
                     .emissive_strength = 1};
    MeshMaterial *material = &values.mesh;
    bool is_spec_gloss = gltf_extension(gltf, json, SPEC_GLOSS) != NULL;
    material->kind = is_spec_gloss ? MESH_SPECULAR_GLOSSINESS : MESH_PRINCIPLED;
    material->metallic = is_spec_gloss ? 0 : 1;
    material->roughness = 1;
    material->tinted_by_vertices = use.has_colors;
    read_properties(gltf, json, use.has_faces, &values);
    for (int i = 0; i < 3; i++) {
        material->color[i] = values.base_color[i];
        material->emission[i] *= values.emissive_strength;
    }
    /* KHR_materials_ior has 0 stand for an infinite index. */
    material->ior = material->ior == 0 ? INFINITY : material->ior;
    material->anisotropy_rotation = values.anisotropy_radians * (float)(180 / M_PI);
    /* A clearcoat without a normal map of its own is smooth, whatever lies under it. */
    material->has_clearcoat_normal = material->clearcoat > 0;
    apply_alpha_mode(gltf, json, use, &values);
    apply_volume(&values);
    if (gltf_extension(gltf, json, UNLIT)) {
        make_unlit(material);
    }
    material->defined = true;
    material->two_sided = gltf_bool(gltf, json, "doubleSided", false);
    mesh_material_clamp(material);
    json_t *extensions = gltf_object(gltf, json, "extensions");
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        warn_of_extension(gltf, json_object_iter_key(at), json_object_iter_value(at));
    }
    return *material;
}

uint32_t gltf_material(Gltf *gltf, json_t *object, MaterialUse use)
{
    json_t *materials = gltf_list(gltf, "materials");
    uint32_t given = gltf_index(gltf, object, "material", materials);
    if (given == MESH_NONE) {
        return MESH_NONE;
    }
    const uint32_t key[] = {given, use.has_colors, use.has_alphas, use.has_faces};
    uint32_t index = (uint32_t)gltf->rig->materials.count;
    if (!map_find(&gltf->material_by_use, key, sizeof key, &index)) {
        MeshMaterial material = read_material(gltf, json_array_get(materials, given), use);
        array_push(&gltf->rig->materials, material);
        map_put(&gltf->material_by_use, key, sizeof key, index);
    }
    return index;
}
