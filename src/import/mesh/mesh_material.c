/* What the materials of all formats share: their defaults, their maps and their ranges. */
#include <assert.h>
#include <float.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/import/mesh/mesh_formats.h"

/* Where a MeshMaterial holds a row of LOBE_PARAMETERS. */
typedef struct {
    size_t offset;
    size_t size;
    float fallback;
    float least;
    float greatest;
} LobeParameter;

#define AS_LOBE_PARAMETER(ID, name, type, lobe, fallback, least, greatest, doc)              \
    {offsetof(MeshMaterial, name), sizeof((MeshMaterial){0}.name), (float)(fallback), least, \
     greatest},
#define AS_MAP_OFFSET(ID, name, ...) offsetof(MeshMaterial, name##_map),

static const LobeParameter lobe_parameters[] = {LOBE_PARAMETERS(AS_LOBE_PARAMETER)};

static float *numbers_of(MeshMaterial *material, const LobeParameter *parameter)
{
    return (float *)((char *)material + parameter->offset);
}

MeshMap *mesh_material_map(MeshMaterial *material, int index)
{
    static const size_t offsets[] = {offsetof(MeshMaterial, color_map),
                                     offsetof(MeshMaterial, emission_map),
                                     offsetof(MeshMaterial, opacity_map),
                                     offsetof(MeshMaterial, roughness_map),
                                     offsetof(MeshMaterial, metallic_map),
                                     offsetof(MeshMaterial, normal_map),
                                     offsetof(MeshMaterial, bump_map),
                                     offsetof(MeshMaterial, anisotropy_direction_map),
                                     offsetof(MeshMaterial, clearcoat_normal_map),
                                     LOBE_PARAMETERS(AS_MAP_OFFSET)};
    static_assert(COUNT_OF(offsets) == MESH_MAP_COUNT, "every map is listed");
    return (MeshMap *)((char *)material + offsets[index]);
}

MeshMaterial mesh_material_make(char *name)
{
    MeshMaterial material = {
        .kind = MESH_DIFFUSE,
        .color = {0.8f, 0.8f, 0.8f},
        .opacity = 1,
        .roughness = 0.5f,
        .ior = 1.5f,
        .bump_height = 0.01f,
        .normal_scale = 1,
        .clearcoat_normal_scale = 1,
    };
    material.name = name;
    for (size_t i = 0; i < COUNT_OF(lobe_parameters); i++) {
        const LobeParameter *parameter = &lobe_parameters[i];
        for (size_t j = 0; j < parameter->size / sizeof(float); j++) {
            numbers_of(&material, parameter)[j] = parameter->fallback;
        }
    }
    for (int i = 0; i < MESH_MAP_COUNT; i++) {
        *mesh_material_map(&material, i) = (MeshMap){.scale = {1, 1}, .channel = -1};
    }
    return material;
}

uint32_t mesh_add_material(Mesh *mesh, char *name)
{
    array_push(&mesh->materials, mesh_material_make(name));
    return (uint32_t)(mesh->materials.count - 1);
}

uint32_t mesh_copy_material(Mesh *mesh, MeshMaterial material)
{
    material.name = format_text("%s", material.name);
    for (int i = 0; i < MESH_MAP_COUNT; i++) {
        MeshMap *map = mesh_material_map(&material, i);
        map->path = map->path ? format_text("%s", map->path) : NULL;
    }
    array_push(&mesh->materials, material);
    return (uint32_t)(mesh->materials.count - 1);
}

/* A Phong lobe of exponent n is as wide as microfacets with alpha = sqrt(2 / (n + 2)). Walter et
 * al., "Microfacet Models for Refraction through Rough Surfaces". */
float roughness_of_exponent(float exponent)
{
    return sqrtf(sqrtf(2 / (exponent + 2)));
}

static void clamp(float *value, float least, float most)
{
    *value = fminf(fmaxf(*value, least), most);
}

/* Our roughness is that across, and the alpha along is lerp(alpha, 1, anisotropy^2). So the result
 * is exact for one roughness only, and under a map that is taken to be half of the value. */
void mesh_material_stretch(MeshMaterial *material, float along, float across)
{
    float typical = material->roughness * (material->roughness_map.path ? 0.5f : 1);
    float alpha_along = fminf(typical * typical * along, 1);
    float alpha_across = typical * typical * across;
    if (alpha_along > alpha_across) {
        material->anisotropy = sqrtf((alpha_along - alpha_across) / (1 - alpha_across));
        material->roughness *= sqrtf(across);
    }
}

void mesh_material_stretch_as_disney(MeshMaterial *material, float anisotropy)
{
    float aspect = sqrtf(1 - 0.9f * fminf(anisotropy, 1));
    mesh_material_stretch(material, 1 / aspect, aspect);
}

void mesh_material_clamp(MeshMaterial *material)
{
    float *const fractions[] = {
        &material->color[0], &material->color[1],  &material->color[2],
        &material->opacity,  &material->roughness, &material->metallic,
    };
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        clamp(fractions[i], 0, 1);
    }
    for (size_t i = 0; i < 3; i++) {
        clamp(&material->emission[i], 0, FLT_MAX);
        clamp(&material->absorption[i], 0, FLT_MAX);
    }
    for (size_t i = 0; i < COUNT_OF(lobe_parameters); i++) {
        const LobeParameter *parameter = &lobe_parameters[i];
        for (size_t j = 0; j < parameter->size / sizeof(float); j++) {
            clamp(numbers_of(material, parameter) + j, parameter->least, parameter->greatest);
        }
    }
    clamp(&material->thinnest_film, 0, FLT_MAX);
    clamp(&material->clearcoat_normal_scale, -100, 100);
    clamp(&material->ior, 1, 100);
    clamp(&material->bump_height, -FLT_MAX, FLT_MAX);
    clamp(&material->normal_scale, -100, 100);
}

void mesh_material_free(MeshMaterial *material)
{
    release(material->name);
    for (int i = 0; i < MESH_MAP_COUNT; i++) {
        release(mesh_material_map(material, i)->path);
    }
}
