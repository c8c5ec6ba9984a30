/* From MTL's Phong model and its PBR extension to physically based materials. */
#include <math.h>

#include "src/base/memory.h"
#include "src/import/mesh/mesh_formats.h"
#include "src/import/mesh/obj/mtl_statements.h"

static float brightest(const MtlEntry *entry)
{
    return fmaxf(entry->value[0], fmaxf(entry->value[1], entry->value[2]));
}

static float number_or(const MtlEntry *entry, float fallback)
{
    return entry->has_value ? entry->value[0] : fallback;
}

static bool is_stated(const MtlEntry *entry)
{
    return entry->has_value || entry->map.path;
}

static bool is_glass_model(float illum)
{
    return illum == 4 || illum == 6 || illum == 7 || illum == 9;
}

/* Without Ks, only other statements can show a specular part. Maya writes illum 4 and Ni 1 for
 * its plain Lambert material, so that is none. */
static bool has_specular_part(const MtlEntry *entries, float illum)
{
    if (illum < 2) {
        return false;
    }
    if (is_stated(&entries[MTL_KS])) {
        return brightest(&entries[MTL_KS]) > 0 || entries[MTL_KS].map.path;
    }
    return is_stated(&entries[MTL_PR]) || is_stated(&entries[MTL_PM]) ||
           is_stated(&entries[MTL_PC]) ||
           (is_glass_model(illum) && number_or(&entries[MTL_NI], 0) != 1);
}

/* The way to write a mirror without Pm: reflection on, and next to no diffuse colour. */
static bool is_mirror(const MtlEntry *entries, float illum)
{
    return (illum == 3 || illum == 5 || illum == 8) && !is_stated(&entries[MTL_PM]) &&
           !entries[MTL_KD].map.path &&
           brightest(&entries[MTL_KD]) < 0.1f * brightest(&entries[MTL_KS]);
}

/* A Phong lobe of exponent n is as wide as microfacets with alpha = sqrt(2 / (n + 2)). Walter et
 * al., "Microfacet Models for Refraction through Rough Surfaces". */
static float roughness_of_exponent(float exponent)
{
    return sqrtf(sqrtf(2 / (exponent + 2)));
}

static void copy_map(MeshMap *map, const MtlEntry *entry)
{
    if (entry->map.path) {
        *map = entry->map;
        map->path = format_text("%s", entry->map.path);
    }
}

/* A map multiplies its value, but exporters whose maps replace it leave it out or write 0. */
static void set_mapped(float *value, size_t width, MeshMap *map, const MtlEntry *entry)
{
    copy_map(map, entry);
    for (size_t i = 0; i < width; i++) {
        if (entry->map.path && brightest(entry) == 0) {
            value[i] = 1;
        } else if (entry->has_value) {
            value[i] = entry->value[i];
        }
    }
}

static void set_color(float *color, const MtlEntry *entry)
{
    for (int i = 0; i < 3; i++) {
        color[i] = brightest(entry) > 0 ? entry->value[i] : 1;
    }
}

static void convert_specular_part(const MtlEntry *entries, float illum, MeshMaterial *material)
{
    material->kind = is_glass_model(illum) ? MESH_GLASS : MESH_PRINCIPLED;
    if (material->kind == MESH_GLASS) {
        set_color(material->color, &entries[MTL_TF]);
        material->roughness = 0;
    } else if (is_mirror(entries, illum)) {
        set_color(material->color, &entries[MTL_KS]);
        material->metallic = 1;
        material->roughness = 0;
    }
    if (entries[MTL_NS].has_value) {
        material->roughness = roughness_of_exponent(entries[MTL_NS].value[0]);
    }
    /* Exporters write 0 or 1 when they have no index, and 1 would reflect nothing. */
    if (entries[MTL_NI].value[0] > 1) {
        material->ior = entries[MTL_NI].value[0];
    }
    set_mapped(&material->roughness, 1, &material->roughness_map, &entries[MTL_PR]);
    set_mapped(&material->metallic, 1, &material->metallic_map, &entries[MTL_PM]);
    material->clearcoat = entries[MTL_PC].value[0];
    material->clearcoat_roughness = entries[MTL_PCR].value[0];
}

void mtl_convert(const MtlStatements *statements, MeshMaterial *material)
{
    const MtlEntry *entries = statements->entries;
    material->defined = true;
    material->opacity = 1 - entries[MTL_TR].value[0];
    set_mapped(&material->opacity, 1, &material->opacity_map, &entries[MTL_D]);
    set_mapped(material->color, 3, &material->color_map, &entries[MTL_KD]);
    set_mapped(material->emission, 3, &material->emission_map, &entries[MTL_KE]);
    copy_map(&material->normal_map, &entries[MTL_NORM]);
    copy_map(&material->bump_map, &entries[MTL_BUMP]);
    if (material->bump_map.path) {
        material->bump_height *= entries[MTL_BUMP].bump_multiplier;
    }
    float illum = number_or(&entries[MTL_ILLUM], 2);
    if (has_specular_part(entries, illum)) {
        convert_specular_part(entries, illum, material);
    }
    mesh_material_clamp(material);
}
