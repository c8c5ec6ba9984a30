/* What the materials of all formats share: their defaults, their maps and their ranges. */
#include <float.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/import/mesh/mesh_formats.h"

MeshMap *mesh_material_map(MeshMaterial *material, int index)
{
    MeshMap *const maps[MESH_MAP_COUNT] = {
        &material->color_map,          &material->emission_map,     &material->opacity_map,
        &material->roughness_map,      &material->metallic_map,     &material->specular_map,
        &material->specular_color_map, &material->transmission_map, &material->normal_map,
        &material->bump_map,
    };
    return maps[index];
}

MeshMaterial mesh_material_make(char *name)
{
    MeshMaterial material = {
        .kind = MESH_DIFFUSE,
        .color = {0.8f, 0.8f, 0.8f},
        .opacity = 1,
        .roughness = 0.5f,
        .ior = 1.5f,
        .specular = 1,
        .specular_color = {1, 1, 1},
        .bump_height = 0.01f,
        .normal_scale = 1,
    };
    material.name = name;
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

void mesh_material_clamp(MeshMaterial *material)
{
    float *const fractions[] = {
        &material->color[0],     &material->color[1],  &material->color[2],
        &material->opacity,      &material->roughness, &material->metallic,
        &material->transmission, &material->clearcoat, &material->clearcoat_roughness,
        &material->specular,
    };
    for (size_t i = 0; i < COUNT_OF(fractions); i++) {
        clamp(fractions[i], 0, 1);
    }
    for (size_t i = 0; i < 3; i++) {
        clamp(&material->emission[i], 0, FLT_MAX);
        clamp(&material->specular_color[i], 0, FLT_MAX);
        clamp(&material->absorption[i], 0, FLT_MAX);
    }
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
